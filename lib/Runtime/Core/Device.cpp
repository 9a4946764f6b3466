#include "Runtime/Core/Device.h"

namespace gpuport::rt {

Device &currentDevice() {
  [[clang::no_destroy]] static constinit Device Only;
  return Only;
}

} // namespace gpuport::rt

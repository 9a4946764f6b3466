#include "Runtime/Core/Process.h"

namespace gpuport::rt {

Process &process() {
  [[clang::no_destroy]] static constinit Process Only;
  return Only;
}

} // namespace gpuport::rt

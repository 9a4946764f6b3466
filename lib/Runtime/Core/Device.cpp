#include "Runtime/Core/Device.h"

namespace gpuport::rt {

[[clang::no_destroy]] constinit Device OnlyDevice;

} // namespace gpuport::rt

#include "Runtime/Core/Process.h"

namespace gpuport::rt {

[[clang::no_destroy]] constinit Process ThisProcess;

} // namespace gpuport::rt

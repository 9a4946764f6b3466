// What kernels print. As on a GPU, it appears when the host next waits.

#ifndef GPUPORT_RUNTIME_CORE_DEVICEOUTPUT_H
#define GPUPORT_RUNTIME_CORE_DEVICEOUTPUT_H

#include <string_view>

namespace gpuport::rt {

enum class OutputStream { Standard, Error };

/// \p Text is all that one call of printf or assert produced. \p Exact is the
/// same with all the digits of each float.
void writeDeviceOutput(OutputStream To, std::string_view Text,
                       std::string_view Exact = "");

void flushDeviceOutput();

} // namespace gpuport::rt

#endif

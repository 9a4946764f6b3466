// What kernels print. As on a GPU, it appears when the host next waits.

#ifndef GPUPORT_RUNTIME_CORE_DEVICEOUTPUT_H
#define GPUPORT_RUNTIME_CORE_DEVICEOUTPUT_H

#include <string_view>

namespace gpuport::rt {

enum class OutputStream { Standard, Error };

/// \p Text is all that one call of printf or assert produced.
void writeDeviceOutput(OutputStream To, std::string_view Text);

void flushDeviceOutput();

} // namespace gpuport::rt

#endif

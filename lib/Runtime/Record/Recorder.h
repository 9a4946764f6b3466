// Records what a program computed, for `gpuport verify`. It starts by itself
// when the environment says so: see Format.h.

#ifndef GPUPORT_RUNTIME_RECORD_RECORDER_H
#define GPUPORT_RUNTIME_RECORD_RECORDER_H

#include "Runtime/Abi.h"

#include <string_view>

namespace gpuport::rt {

/// If the run is recorded, takes what \p Printer printed and returns true. The
/// text then stays out of standard output, where its order would count.
bool recordDevicePrint(const abi::Thread &Printer, std::string_view Text,
                       std::string_view Exact);

/// Records that all of that has reached the host.
void recordDeviceFlush();

} // namespace gpuport::rt

#endif

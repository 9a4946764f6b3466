// launch-config: a kernel that never ran, in a program that never asks.

#ifndef GPUPORT_RUNTIME_HOST_REFUSEDLAUNCHES_H
#define GPUPORT_RUNTIME_HOST_REFUSEDLAUNCHES_H

#include "Runtime/Host/Kernels.h"

namespace gpuport::rt::host {

/// It is reported when the program ends, unless noteErrorSeen comes first.
void noteRefusedLaunch(const abi::Kernel &Code, const LaunchShape &Shape);
void noteErrorSeen();

} // namespace gpuport::rt::host

#endif

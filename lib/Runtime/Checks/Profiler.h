// Counts what a profiled run does, by launch and by line, and writes it to the
// journal as "kernel" and "copies" records. docs/profiling.md has the fields.

#ifndef GPUPORT_RUNTIME_CHECKS_PROFILER_H
#define GPUPORT_RUNTIME_CHECKS_PROFILER_H

#include "Runtime/Abi.h"

namespace gpuport::rt {

/// The running block has passed the barrier at \p Where.
void countBarrier(const abi::Site *Where);

} // namespace gpuport::rt

#endif

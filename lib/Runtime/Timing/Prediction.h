// Predicts how long a launch takes on the target, before it runs and without
// changing anything. The answer depends only on the program and its data.
//
// A launch that repeats another, with the same shape and the same arguments and
// data wherever those steer it, is not sampled again.

#ifndef GPUPORT_RUNTIME_TIMING_PREDICTION_H
#define GPUPORT_RUNTIME_TIMING_PREDICTION_H

#include "Runtime/Core/Observer.h"
#include "Runtime/Timing/Model.h"
#include "Target/Occupancy.h"

namespace gpuport::rt::timing {

/// Of each thread on the real GPU, or 0 if they were not counted.
unsigned registersOf(const abi::Kernel &Code);

/// Whether a block of that many threads is refused for lack of them.
bool lacksRegisters(const abi::Kernel &Code, uint64_t Threads);

/// A kernel without a sketch is in a program that cannot tell the time, and
/// gets that of an empty one.
KernelTime predictLaunch(const Launch &What);

} // namespace gpuport::rt::timing

#endif

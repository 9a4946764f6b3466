// Estimates a launch's demand from a few of its blocks: the first, the last,
// and others spread over the grid. It takes more of them if they differ.

#ifndef GPUPORT_RUNTIME_TIMING_SAMPLE_H
#define GPUPORT_RUNTIME_TIMING_SAMPLE_H

#include "Runtime/Core/Observer.h"
#include "Runtime/Timing/Demand.h"

namespace gpuport::rt::timing {

/// The kernel must have a sketch. A multiprocessor will hold \p ResidentBlocks
/// at once.
Demand sampleLaunch(const Target &Gpu, const Launch &What,
                    unsigned ResidentBlocks);

} // namespace gpuport::rt::timing

#endif

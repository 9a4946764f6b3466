// Adds up the predicted time of a run, by kernel and launch shape and by kind
// of copy. When the program ends, it writes one "time" record for each to the
// journal, which Execute/Profile.h reads.

#ifndef GPUPORT_RUNTIME_TIMING_LEDGER_H
#define GPUPORT_RUNTIME_TIMING_LEDGER_H

#include "Runtime/Timing/Prediction.h"

namespace gpuport::rt::timing {

/// The kernel, the sizes of the grid and the block, and the dynamic shared
/// memory.
using LaunchShape = std::pair<const abi::Kernel *, std::array<uint32_t, 7>>;

LaunchShape shapeOf(const Launch &What);

void enterInLedger(const Launch &What, Occupancy Held, const Demand &Wanted,
                   const Movement &Moved, const KernelTime &Time);

/// For work other than a kernel. \p Name must never be freed.
void enterInLedger(const char *Name, double Nanoseconds, double Bytes,
                   double Flops);

/// A kernel without a sketch has been launched.
void noteUnpredictedLaunch();

/// The program has read a clock or an event's time. If it also gives the GPU
/// work, its user is told once, at its end, that the times are predicted. Safe
/// from any thread.
void noteTimerRead();

} // namespace gpuport::rt::timing

#endif

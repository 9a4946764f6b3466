// What is left to do once every block of an attempt has run.

#ifndef GPUPORT_RUNTIME_WARP_SETTLE_H
#define GPUPORT_RUNTIME_WARP_SETTLE_H

#include "Runtime/Warp/Worker.h"

namespace gpuport::rt::warp {

/// Gathers the workers' pages in Buffer::Pages. It stops the attempt if two of
/// them may have raced, or if a cell with deferred atomics had another use.
void mergeWorkers(Attempt &Try, std::deque<Worker> &Workers);

std::vector<Footprint> footprintsOf(const Attempt &Try);

/// Records what the written bytes were stored as.
void commitKinds(const Attempt &Try);

/// In the order in which the fibers would have made each one's first read.
std::vector<UnwrittenUse> unwrittenUsesOf(const std::deque<Worker> &Workers);

/// Whether the check of streams would need to know which came last at some
/// cell: an atomic, or a plain store.
bool hidesLastWriter(const Attempt &Try);

} // namespace gpuport::rt::warp

#endif

// Merges, hoists and widens accesses as a GPU compiler does, so that a profile
// counts what the hardware would be asked for, and not what the source spells.

#ifndef GPUPORT_LOWERING_COUNTERS_MERGEACCESSES_H
#define GPUPORT_LOWERING_COUNTERS_MERGEACCESSES_H

#include "Lowering/Common/Optimizer.h"

namespace gpuport {

/// Does so in counted copies, and leaves the functions themselves alone.
void mergeAccesses(llvm::Module &M, Optimizer &Opt);

} // namespace gpuport

#endif

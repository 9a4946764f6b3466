// Lane code for a profile. It is made from a kernel's counted copy, and tells
// the runtime of each access, branch and barrier that the fibers would count.

#ifndef GPUPORT_LOWERING_WARP_COUNTING_H
#define GPUPORT_LOWERING_WARP_COUNTING_H

#include "Lowering/Common/Optimizer.h"
#include "Lowering/Common/Sites.h"

namespace gpuport {

/// Puts a lane::Count before each of those. \p F still has its source lines.
void markCounts(llvm::Function &F, SiteTable &Sites);

/// If no address or branch of \p F depends on memory, as in most kernels, takes
/// out everything that does not lead to a count. What is left touches no
/// memory. What is also the same in every block, such as the use of a tile, is
/// then counted by the first block alone.
void keepOnlyCounts(llvm::Function &F, Optimizer &Opt);

} // namespace gpuport

#endif

// The fast way to run a block: each stretch between barriers becomes a loop
// over the block's threads, which LLVM can vectorise.

#ifndef GPUPORT_LOWERING_BLOCKLOOPS_H
#define GPUPORT_LOWERING_BLOCKLOOPS_H

#include "Lowering/Kernel.h"
#include "Lowering/Optimizer.h"

namespace gpuport {

/// Replaces the kernel's RunThread with a RunBlock, if its threads wait for
/// nothing but barriers that they all reach together.
void formBlockLoops(Kernel &K, Optimizer &Opt);

/// Whether \p Thread can run that way, and its loops are likely to vectorise.
bool suitsBlockLoops(llvm::Function &Thread);

} // namespace gpuport

#endif

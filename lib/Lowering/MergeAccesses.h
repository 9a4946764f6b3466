// Merges, hoists and widens accesses as a GPU compiler does, so that a profile
// counts what the hardware would be asked for, and not what the source spells.

#ifndef GPUPORT_LOWERING_MERGEACCESSES_H
#define GPUPORT_LOWERING_MERGEACCESSES_H

#include "Lowering/Kernel.h"
#include "Lowering/Optimizer.h"

namespace gpuport {

void mergeAccesses(llvm::Module &M, llvm::ArrayRef<Kernel> Kernels,
                   Optimizer &Opt);

} // namespace gpuport

#endif

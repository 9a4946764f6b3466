// Atomics and fences on the host. A block runs on one host thread, and blocks
// that communicate take turns on one, so little needs to be truly atomic.

#ifndef GPUPORT_LOWERING_FINISH_ATOMICS_H
#define GPUPORT_LOWERING_FINISH_ATOMICS_H

#include "Lowering/Common/Kernel.h"

namespace gpuport {

/// Whether blocks running \p Functions leave the same values in any order.
bool atomicsCommute(llvm::ArrayRef<llvm::Function *> Functions);

void eraseFences(llvm::Module &M);

/// Makes plain code of the atomics that only one host thread can reach at a
/// time: all of them if \p OneWorker.
void relaxAtomics(llvm::Module &M, llvm::ArrayRef<Kernel> Kernels,
                  bool OneWorker);

} // namespace gpuport

#endif

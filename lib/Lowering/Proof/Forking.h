// Rewrites each branch on data so that a thread can run both of its arms, and
// then choose between their values. Runtime/Proof/Forks.h does the same for
// memory. A branch is left as it is if an arm loops on data, forms an address
// from data, or meets other threads.

#ifndef GPUPORT_LOWERING_PROOF_FORKING_H
#define GPUPORT_LOWERING_PROOF_FORKING_H

#include "llvm/IR/Function.h"

namespace gpuport {

/// Takes a condition as an i32, and gives whether both arms are to run.
constexpr llvm::StringLiteral ForkOperation = "trace_may_fork";

/// \p F has no switch, and one return.
void forkBranches(llvm::Function &F);

/// Whether forkBranches made the branch \p I.
bool isForked(const llvm::Instruction &I);

} // namespace gpuport

#endif

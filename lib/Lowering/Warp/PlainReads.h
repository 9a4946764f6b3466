// Finds the loads for which warp code may itself report a read of unwritten
// memory. On fibers, such a read hides the faults of any access whose address
// stems from it (Checks/Substitutes.h), so these are the loads of which no
// address does.

#ifndef GPUPORT_LOWERING_WARP_PLAINREADS_H
#define GPUPORT_LOWERING_WARP_PLAINREADS_H

#include "Lowering/Common/Sites.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace gpuport {

/// Gives the copy of each such load of \p F an abi::Access.
void describePlainReads(llvm::Function &F, llvm::ValueToValueMapTy &Copies,
                        SiteTable &Sites);

/// That abi::Access, or null.
llvm::Constant *descriptionOf(const llvm::Instruction &Copy);

} // namespace gpuport

#endif

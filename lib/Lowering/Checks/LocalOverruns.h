// Accesses beyond a thread's own variable at an offset that is known when
// compiling. LLVM deletes such an access as it moves the variable to registers,
// and may take the rest of the kernel with it, so the variable stays in memory.

#ifndef GPUPORT_LOWERING_CHECKS_LOCALOVERRUNS_H
#define GPUPORT_LOWERING_CHECKS_LOCALOVERRUNS_H

#include "Lowering/Common/Optimizer.h"
#include "Lowering/Common/Sites.h"

namespace gpuport {

/// Moves to registers the variables of \p F that are surely not overrun.
void promoteLocals(llvm::Function &F, Optimizer &Opt);

/// For code that gets no checks: each such overrun reads zero, or is lost.
void defuseLocalOverruns(llvm::Function &F);

/// Notes where \p F, as Clang left it, indexes an array that is a member. From
/// that, promoteLocals learns which accesses must stay within a member.
void labelMemberArrays(llvm::Function &F);

/// Comes before equal addresses are merged, which would mix those notes up.
void forgetMemberArrays(llvm::Function &F);

/// Reports the accesses that leave such a member for the rest of its struct.
/// Those that leave the struct are for the access checks, which come after.
void checkMemberArrays(llvm::Module &M, SiteTable &Sites);

} // namespace gpuport

#endif

// Gives kernels a second form, which runs a gang of threads at once in vectors.
//
// That form only suspects faults. The runtime tries it first, and if it raises
// a suspicion, undoes the launch and runs the kernel on fibers, whose checks
// say what is wrong. So it may give up whenever it likes, but if it ends, the
// fibers would have found nothing and left the same results.

#ifndef GPUPORT_LOWERING_WARP_WARPCODE_H
#define GPUPORT_LOWERING_WARP_WARPCODE_H

#include "Lowering/Common/Kernel.h"
#include "Lowering/Common/Optimizer.h"
#include "Lowering/Common/Sites.h"
#include "Lowering/Lowering.h"

namespace gpuport {

/// Sets Kernel::Warp and Kernel::CountingWarp where it can. Without checks, it
/// leaves the kernels that run faster as loops. The checks of the fibers must
/// not have gone in yet.
void makeWarpCode(llvm::MutableArrayRef<Kernel> Kernels,
                  const LoweringOptions &Options, SiteTable &Sites,
                  Optimizer &Opt);

/// Optimises that code, and keeps the module's pipeline away from it.
void finishWarpCode(llvm::Module &M, Optimizer &Opt);

/// Whether makeWarpCode made \p F.
bool isWarpCode(const llvm::Function &F);

} // namespace gpuport

#endif

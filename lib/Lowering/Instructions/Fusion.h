// Which multiplies and adds become one instruction, with one rounding.

#ifndef GPUPORT_LOWERING_INSTRUCTIONS_FUSION_H
#define GPUPORT_LOWERING_INSTRUCTIONS_FUSION_H

#include "Target/Target.h"

namespace llvm {
class Function;
} // namespace llvm

namespace gpuport {

/// Fuses those with the contract flag, as the compiler for \p Gpu would.
void fuseMultiplyAdds(llvm::Function &F, const Target &Gpu);

} // namespace gpuport

#endif

// The optimiser that hipcc runs on device code: LLVM's -O3 pipeline for AMDGPU.

#ifndef GPUPORT_LOWERING_VARIANTS_AMDOPTIMIZER_H
#define GPUPORT_LOWERING_VARIANTS_AMDOPTIMIZER_H

#include "Target/Target.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Module;
} // namespace llvm

namespace gpuport {

/// \p Device is as Clang left it. Afterwards both AMD's back end and lowering,
/// with LoweringOptions::IsOptimized, can take it.
///
/// So that it can still be lowered, the library functions that talk to the
/// driver stay calls, and every device variable stays whole.
llvm::Error optimizeForAmd(llvm::Module &Device, const Target &Gpu,
                           bool Relocatable);

/// The names of AMD's intrinsics in \p Optimized that Clang had not declared.
llvm::StringSet<> intrinsicsAddedByOptimizer(const llvm::Module &Optimized);

} // namespace gpuport

#endif

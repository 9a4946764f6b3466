// Gives HIP code NVIDIA's maths functions in place of AMD's, each for the one
// of the same name and precision: expf for expf, and __expf for __expf.
// Functions whose result is exact, such as fmodf and fminf, stay AMD's, because
// a difference in those is no matter of rounding.

#ifndef GPUPORT_LOWERING_VARIANTS_NVIDIAMATHS_H
#define GPUPORT_LOWERING_VARIANTS_NVIDIAMATHS_H

#include "Target/Target.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Module;
} // namespace llvm

namespace gpuport {

/// Whether \p Device, as Clang left it, calls such a function or has a product
/// that the two vendors might fuse differently.
bool usesVendorMaths(llvm::Module &Device,
                     llvm::ArrayRef<std::string> LibraryFolders);

/// \p Device is as Clang left it, and must then be lowered with \p Nvidia as
/// LoweringOptions::FloatModel. With \p KeepsOwnIfFar, a fast function keeps
/// AMD's result where the two differ by more than rounding.
llvm::Error useNvidiaMaths(llvm::Module &Device,
                           llvm::ArrayRef<std::string> LibraryFolders,
                           llvm::StringRef LibdeviceFolder,
                           const Target &Nvidia, bool KeepsOwnIfFar);

/// Keeps those functions of either vendor from being inlined, so that a proof
/// can take each by its name.
void keepInexactMathsWhole(llvm::Module &Device);

} // namespace gpuport

#endif

// The seeds that device code gives to cuRAND's and hipRAND's generators.
// Sobol's sequences have none.

#ifndef GPUPORT_LOWERING_VARIANTS_SEEDS_H
#define GPUPORT_LOWERING_VARIANTS_SEEDS_H

#include "llvm/ADT/ArrayRef.h"

#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace gpuport {

/// For both, \p Device is as Clang left it.
bool seedsGenerator(llvm::Module &Device,
                    llvm::ArrayRef<std::string> LibraryFolders);

/// Changes every seed. Equal seeds stay equal, and different ones different.
void changeSeeds(llvm::Module &Device,
                 llvm::ArrayRef<std::string> LibraryFolders);

} // namespace gpuport

#endif

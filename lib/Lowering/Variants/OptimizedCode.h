// Brings what AMD's optimiser leaves back to the forms that the rest of
// lowering takes. The optimiser has had its say by then, so nothing is left
// that the host's could make more of: undefined values are zero, and no promise
// is kept.

#ifndef GPUPORT_LOWERING_VARIANTS_OPTIMIZEDCODE_H
#define GPUPORT_LOWERING_VARIANTS_OPTIMIZEDCODE_H

#include "llvm/Support/Error.h"

namespace llvm {
class Module;
} // namespace llvm

namespace gpuport {

/// \p M comes from optimizeForAmd. Fails if it keeps a 32-bit pointer in a way
/// that the host's pointers cannot follow.
llvm::Error normalizeOptimizedCode(llvm::Module &M);

/// Only the part of that which replaces the instructions that the optimiser
/// alone makes.
void respellOptimizedCode(llvm::Module &M);

} // namespace gpuport

#endif

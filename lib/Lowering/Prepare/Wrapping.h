// An int that overflows wraps round on a GPU. LLVM may assume that none does,
// and compute an index in 64 bits, which would hide the fault.

#ifndef GPUPORT_LOWERING_PREPARE_WRAPPING_H
#define GPUPORT_LOWERING_PREPARE_WRAPPING_H

namespace llvm {
class Function;
} // namespace llvm

namespace gpuport {

/// Code that is to be vectorised can do with \p ProductsOnly: loops need to
/// know that their sums do not wrap.
void letIntsWrap(llvm::Function &F, bool ProductsOnly);

} // namespace gpuport

#endif

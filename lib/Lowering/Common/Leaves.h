// A struct, array or vector is spread over lanes, or shadowed, one scalar at a
// time. Those scalars are its leaves, and a pointer among them is an i64.

#ifndef GPUPORT_LOWERING_COMMON_LEAVES_H
#define GPUPORT_LOWERING_COMMON_LEAVES_H

#include "llvm/IR/IRBuilder.h"

namespace gpuport {

struct Leaf {
  llvm::Type *Type;
  /// In bytes, when the whole is in memory.
  uint64_t Offset;
};

using Values = llvm::SmallVector<llvm::Value *, 2>;

llvm::SmallVector<Leaf, 2> leavesOf(llvm::Type *T,
                                    const llvm::DataLayout &Layout);

/// The place of the first leaf of the member that \p Indices name.
unsigned firstLeafOf(llvm::Type *T, llvm::ArrayRef<unsigned> Indices,
                     const llvm::DataLayout &Layout);

Values takeApart(llvm::IRBuilderBase &B, llvm::Value *Whole);

llvm::Value *putTogether(llvm::IRBuilderBase &B, llvm::Type *T,
                         llvm::ArrayRef<llvm::Value *> Leaves);

} // namespace gpuport

#endif

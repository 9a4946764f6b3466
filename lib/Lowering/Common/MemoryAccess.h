// One view of the instructions that touch memory.

#ifndef GPUPORT_LOWERING_COMMON_MEMORYACCESS_H
#define GPUPORT_LOWERING_COMMON_MEMORYACCESS_H

#include "llvm/IR/IRBuilder.h"

#include <optional>

namespace gpuport {

struct MemoryAccess {
  llvm::Use *Address;
  /// What is read or written. Null for a copy or a fill.
  llvm::Type *Accessed;
  /// In bytes.
  llvm::Value *Size;
  llvm::Align Alignment;
  bool Reads, Writes;

  llvm::Value *pointer() const { return Address->get(); }
  llvm::Instruction &instruction() const {
    return *llvm::cast<llvm::Instruction>(Address->getUser());
  }
};

/// The access of a load, a store or an atomic.
std::optional<MemoryAccess> accessOf(llvm::Instruction &I);

/// That, or the accesses of a copy or a fill, the source first.
llvm::SmallVector<MemoryAccess, 2> accessesOf(llvm::Instruction &I);

/// Its size in bytes, or 0 if that is not known when compiling.
uint64_t constantSize(const MemoryAccess &Access);

/// The bits of \p V as an i64; of a wider value, a hash; of an aggregate, 0.
llvm::Value *bitsOf(llvm::IRBuilderBase &B, llvm::Value *V);

/// Whether the atomic or fence \p I orders memory for other blocks too.
bool isDeviceWide(const llvm::Instruction &I);

} // namespace gpuport

#endif

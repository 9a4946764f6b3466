// The values of a function that might depend on uploaded data. A pointer never
// does: a proof stops following a launch where data would form one.

#ifndef GPUPORT_LOWERING_PROOF_TAINT_H
#define GPUPORT_LOWERING_PROOF_TAINT_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Instructions.h"

namespace gpuport {

class Taint {
public:
  explicit Taint(const llvm::Function &F);

  bool has(const llvm::Value *V) const { return Tainted.contains(V); }
  bool reaches(const llvm::Instruction &I) const;

private:
  llvm::DenseSet<const llvm::Value *> Tainted;
};

/// Whether \p Pointer is into the kernel's arguments or a constant table.
bool isFixedMemory(const llvm::Value *Pointer);

/// Whether \p I calls a function whose result follows from its arguments, and
/// that writes no memory but what they point to.
bool callsMaths(const llvm::Instruction &I);

/// Whether \p I is a shuffle, which only moves its operand \p Moved.
bool isShuffle(const llvm::Instruction &I, unsigned &Moved);

} // namespace gpuport

#endif

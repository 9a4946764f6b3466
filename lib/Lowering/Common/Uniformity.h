// Which values are the same for all the threads of a block, and which code they
// all run together. It assumes that the kernel has no data race.

#ifndef GPUPORT_LOWERING_COMMON_UNIFORMITY_H
#define GPUPORT_LOWERING_COMMON_UNIFORMITY_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Function.h"

namespace gpuport {

class BlockUniformity {
public:
  /// The functions that \p F calls must not depend on the thread.
  explicit BlockUniformity(llvm::Function &F);

  bool isUniform(const llvm::Value *V) const { return !Varying.contains(V); }

  /// Whether every thread comes to \p Block, and equally often.
  bool isReachedByAll(const llvm::BasicBlock *Block) const {
    return !Varying.contains(Block);
  }

  /// Records that \p Copy computes the same as \p Original.
  void inherit(const llvm::Value *Copy, const llvm::Value *Original) {
    if (!isUniform(Original))
      Varying.insert(Copy);
  }

private:
  bool varies(const llvm::Instruction &I) const;

  llvm::DenseSet<const llvm::Value *> Varying;
};

} // namespace gpuport

#endif

// Which values are the same for all the members of a group, such as the threads
// of a block, and which code they all run alike.

#ifndef GPUPORT_LOWERING_COMMON_UNIFORMITY_H
#define GPUPORT_LOWERING_COMMON_UNIFORMITY_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/Function.h"

namespace gpuport {

class Uniformity {
public:
  /// \p Differs tells the instructions whose results can differ between the
  /// members even if their operands do not.
  Uniformity(llvm::Function &F,
             llvm::function_ref<bool(const llvm::Instruction &)> Differs);

  bool isUniform(const llvm::Value *V) const { return !Varying.contains(V); }

  /// Whether every member comes to \p Block, and equally often.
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

/// For the threads of a block. It assumes that the kernel has no data race.
class BlockUniformity : public Uniformity {
public:
  /// The functions that \p F calls must not depend on the thread.
  explicit BlockUniformity(llvm::Function &F);
};

} // namespace gpuport

#endif

#include "Lowering/Common/Uniformity.h"

#include "Lowering/Common/Neutral.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace gpuport {

bool Uniformity::varies(const Instruction &I) const {
  if (const auto *Phi = dyn_cast<PHINode>(&I))
    if (any_of(Phi->blocks(), [&](const BasicBlock *From) {
          return !isReachedByAll(From) || !isUniform(From->getTerminator());
        }))
      return true;
  return any_of(I.operands(), [&](const Value *Operand) {
    return !isa<BasicBlock>(Operand) && !isUniform(Operand);
  });
}

Uniformity::Uniformity(Function &F,
                       function_ref<bool(const Instruction &)> Differs) {
  PostDominatorTree Tree(F);
  // Members that part at a branch are apart until its post-dominator.
  auto MarkDependents = [&](BasicBlock *From) {
    const DomTreeNode *Above = Tree.getNode(From)->getIDom();
    BasicBlock *Join = Above ? Above->getBlock() : nullptr;
    SmallPtrSet<BasicBlock *, 16> Seen = {Join};
    SmallVector<BasicBlock *> Pending(successors(From));
    while (!Pending.empty())
      if (BasicBlock *Block = Pending.pop_back_val();
          Seen.insert(Block).second) {
        Varying.insert(Block);
        append_range(Pending, successors(Block));
      }
  };
  for (bool Grew = true; std::exchange(Grew, false);)
    for (Instruction &I : instructions(F))
      if (isUniform(&I) && (Differs(I) || varies(I))) {
        Grew = Varying.insert(&I).second;
        if (I.isTerminator())
          MarkDependents(I.getParent());
      }
}

static bool differsByThread(const Instruction &I) {
  if (std::optional<Coordinate> Which = coordinateOf(I))
    return *Which < Coordinate::BlockX;
  return isa<AllocaInst>(I) || I.isAtomic() || I.isVolatile() ||
         (isa<CallBase>(I) && I.mayWriteToMemory() && !I.use_empty());
}

BlockUniformity::BlockUniformity(Function &F)
    : Uniformity(F, differsByThread) {}

} // namespace gpuport

#include "Lowering/Loops/Regions.h"

#include "Lowering/Common/Neutral.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace gpuport {
namespace {

/// The instruction before which \p U needs its value.
Instruction *placeOf(const Use &U) {
  auto *User = cast<Instruction>(U.getUser());
  auto *Phi = dyn_cast<PHINode>(User);
  return Phi ? Phi->getIncomingBlock(U)->getTerminator() : User;
}

bool crossesBarrier(const Use &U, const SetVector<BasicBlock *> &Entries) {
  SmallPtrSet<BasicBlock *, 16> Seen = {cast<Instruction>(U)->getParent()};
  SmallVector<BasicBlock *> Pending = {placeOf(U)->getParent()};
  while (!Pending.empty())
    if (BasicBlock *Block = Pending.pop_back_val(); Seen.insert(Block).second) {
      if (Entries.contains(Block))
        return true;
      append_range(Pending, predecessors(Block));
    }
  return false;
}

/// Computes a value again where it is used. That is cheaper than keeping it for
/// each thread, and lets the vectoriser see that an index follows the thread's.
class Recomputer {
public:
  Recomputer(Function &F, BlockUniformity &Uniformity)
      : F(F), Uniformity(Uniformity) {}

  bool canRecompute(Value *V) const {
    int Budget = 32;
    return isCheap(V) && isWithin(V, Budget);
  }

  Value *recompute(Value *V, Instruction *Before) {
    if (!isCheap(V) || (Uniformity.isUniform(V) && !canRecompute(V)))
      return V;
    Instruction *Copy = cast<Instruction>(V)->clone();
    for (Use &Operand : Copy->operands())
      Operand = recompute(Operand, Before);
    Copy->insertBefore(Before->getIterator());
    Uniformity.inherit(Copy, V);
    return Copy;
  }

private:
  bool isCheap(Value *V) const {
    auto *I = dyn_cast<Instruction>(V);
    if (!I)
      return false;
    if (auto *Load = dyn_cast<LoadInst>(I))
      return Load->getPointerOperand()->stripInBoundsConstantOffsets() ==
             F.getArg(0);
    if (I->isIntDivRem())
      return isa<Constant>(I->getOperand(1));
    return coordinateOf(*I) || isa<GetElementPtrInst, CastInst, ICmpInst>(I) ||
           (isa<BinaryOperator, SelectInst>(I) && I->getType()->isIntegerTy());
  }

  /// A uniform operand will do as it is: the block keeps it once.
  bool isWithin(Value *V, int &Budget) const {
    if (!isCheap(V))
      return Uniformity.isUniform(V) || isa<AllocaInst>(V);
    --Budget;
    return Budget >= 0 &&
           all_of(cast<Instruction>(V)->operands(),
                  [&](Value *Operand) { return isWithin(Operand, Budget); });
  }

  Function &F;
  BlockUniformity &Uniformity;
};

std::vector<Instruction *> computedValues(Function &F) {
  std::vector<Instruction *> Values;
  for (Instruction &I : instructions(F))
    if (!isa<AllocaInst>(I) && !I.use_empty())
      Values.push_back(&I);
  return Values;
}

} // namespace

void recomputeAcrossBarriers(Function &F,
                             const SetVector<BasicBlock *> &Entries,
                             BlockUniformity &Uniformity) {
  Recomputer Again(F, Uniformity);
  for (Instruction *I : computedValues(F)) {
    if (!Again.canRecompute(I))
      continue;
    // A phi must be given the same value on each edge from one block.
    SmallDenseMap<Instruction *, Value *> Copies;
    for (Use *U : to_vector(make_pointer_range(I->uses())))
      if (crossesBarrier(*U, Entries)) {
        Value *&Copy = Copies[placeOf(*U)];
        if (!Copy)
          Copy = Again.recompute(I, placeOf(*U));
        U->set(Copy);
      }
  }
}

Regions cutAtBarriers(Function &F, BlockUniformity &Uniformity) {
  Regions Cut;
  Cut.Entries.insert(&F.getEntryBlock());
  SmallVector<Instruction *> Barriers;
  for (Instruction &I : instructions(F))
    if (callsRuntime(I, "barrier"))
      Barriers.push_back(&I);
    else if (auto *Local = dyn_cast<AllocaInst>(&I))
      Cut.Locals.push_back(Local);
  for (Instruction *Barrier : Barriers) {
    Cut.Entries.insert(Barrier->getParent()->splitBasicBlock(Barrier));
    Barrier->eraseFromParent();
  }

  recomputeAcrossBarriers(F, Cut.Entries, Uniformity);
  std::vector<Instruction *> Crossing = computedValues(F);
  erase_if(Crossing, [&](Instruction *I) {
    return none_of(I->uses(),
                   [&](Use &U) { return crossesBarrier(U, Cut.Entries); });
  });
  for (Instruction *I : Crossing)
    Cut.Values.push_back({DemoteRegToStack(*I), Uniformity.isUniform(I)});
  return Cut;
}

} // namespace gpuport

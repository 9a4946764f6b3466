#include "Lowering/Warp/Resumption.h"

#include "Lowering/Checks/AccessTraits.h"
#include "Lowering/Warp/Widener.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

namespace gpuport {
namespace {

class Frame {
public:
  explicit Frame(Function &F) : F(F) {}

  /// The address of new room, computed at the function's start.
  Value *add(uint64_t Size, Align Alignment) {
    Bytes = alignTo(Bytes, std::min(Alignment, Align(64)));
    IRBuilder<> B(F.getEntryBlock().getTerminator());
    return B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), F.getArg(FrameParameter),
                                        std::exchange(Bytes, Bytes + Size));
  }
  uint64_t size() const { return alignTo(Bytes, 64); }

private:
  Function &F;
  uint64_t Bytes = 0;
};

/// A barrier: the block that ends with it, and the one that follows.
struct Cut {
  BasicBlock *Before, *After;
};

BasicBlock *placeOf(const Use &U) {
  auto *User = cast<Instruction>(U.getUser());
  auto *Phi = dyn_cast<PHINode>(User);
  return Phi ? Phi->getIncomingBlock(U) : User->getParent();
}

/// The blocks at whose start \p I is still needed.
SmallPtrSet<BasicBlock *, 16> liveBlocks(Instruction &I) {
  SmallPtrSet<BasicBlock *, 16> Live;
  SmallVector<BasicBlock *> Pending;
  for (const Use &U : I.uses())
    Pending.push_back(placeOf(U));
  while (!Pending.empty())
    if (BasicBlock *Block = Pending.pop_back_val();
        Block != I.getParent() && Live.insert(Block).second)
      append_range(Pending, predecessors(Block));
  return Live;
}

/// \p I is stored where it is computed, and loaded after each of \p Crossed.
void carry(Instruction &I, ArrayRef<Cut> Crossed, Frame &Kept) {
  const DataLayout &Layout = I.getDataLayout();
  Align Alignment = std::min(Layout.getABITypeAlign(I.getType()), Align(64));
  Value *Home = Kept.add(Layout.getTypeAllocSize(I.getType()), Alignment);
  SmallVector<Use *> Uses;
  for (Use &U : I.uses())
    if (placeOf(U) != I.getParent())
      Uses.push_back(&U);
  IRBuilder<> B(I.getParent()->getTerminator());
  B.CreateAlignedStore(&I, Home, Alignment);

  SSAUpdater Updater;
  Updater.Initialize(I.getType(), "");
  Updater.AddAvailableValue(I.getParent(), &I);
  for (const Cut &Barrier : Crossed) {
    B.SetInsertPoint(Barrier.After->begin());
    Updater.AddAvailableValue(
        Barrier.After, B.CreateAlignedLoad(I.getType(), Home, Alignment));
  }
  for (Use *U : Uses)
    Updater.RewriteUseAfterInsertions(*U);
}

} // namespace

uint64_t resumeAtBarriers(Function &F) {
  SmallVector<Instruction *> Barriers;
  for (Instruction &I : instructions(F))
    if (callsRuntime(I, "barrier"))
      Barriers.push_back(&I);
  if (Barriers.empty())
    return 0;

  BasicBlock *Start = &F.getEntryBlock();
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "", &F, Start));
  SwitchInst *Dispatch = B.CreateSwitch(F.getArg(FromParameter), Start);
  Frame Kept(F);
  for (Instruction &I : make_early_inc_range(*Start))
    if (I.hasMetadata(LastingMetadata)) {
      I.replaceAllUsesWith(
          Kept.add(extentOf(I), cast<AllocaInst>(I).getAlign()));
      I.eraseFromParent();
    } else if (isa<AllocaInst>(I)) {
      I.moveBefore(Dispatch->getIterator());
    }

  // The block after a barrier holds nothing but what it loads from the frame.
  SmallVector<Cut> Cuts;
  for (Instruction *Barrier : Barriers) {
    BasicBlock *Before = Barrier->getParent();
    BasicBlock *After = Before->splitBasicBlock(Barrier);
    After->splitBasicBlock(Barrier->getNextNode());
    Barrier->eraseFromParent();
    Cuts.push_back({Before, After});
  }
  std::vector<std::pair<Instruction *, SmallVector<Cut>>> Carried;
  for (BasicBlock &Block : drop_begin(F))
    for (Instruction &I : Block) {
      SmallPtrSet<BasicBlock *, 16> Live = liveBlocks(I);
      SmallVector<Cut> Crossed;
      copy_if(Cuts, std::back_inserter(Crossed),
              [&](const Cut &Barrier) { return Live.contains(Barrier.After); });
      if (!Crossed.empty())
        Carried.emplace_back(&I, std::move(Crossed));
    }

  for (auto [Index, Barrier] : enumerate(Cuts)) {
    Barrier.Before->getTerminator()->eraseFromParent();
    B.SetInsertPoint(Barrier.Before);
    B.CreateRet(B.getInt32(Index + 1));
    Dispatch->addCase(B.getInt32(Index + 1), Barrier.After);
  }
  for (const auto &[I, Crossed] : Carried)
    carry(*I, Crossed, Kept);
  return Kept.size();
}

} // namespace gpuport

#include "Lowering/Counters/Work.h"

#include "Lowering/Common/Neutral.h"
#include "Lowering/Prepare/Retarget.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace gpuport {

static void charge(Instruction &Before, SiteTable &Sites) {
  NeutralBuilder B(&Before);
  Constant *Site = Sites.pointer(Before);
  Value *Budget =
      B.module().getOrInsertGlobal("__gpuport_work_left", B.getInt64Ty());
  Value *Left =
      B.CreateSub(B.CreateLoad(B.getInt64Ty(), Budget), B.getInt64(1));
  B.CreateStore(Left, Budget);
  B.SetInsertPoint(SplitBlockAndInsertIfThen(
      B.CreateIsNeg(Left), &Before, /*Unreachable=*/true,
      MDBuilder(B.getContext()).createUnlikelyBranchWeights()));
  B.callRuntime("out_of_work", Effect::Memory, B.getVoidTy(), {Site});
}

void countWork(Module &M, SiteTable &Sites) {
  for (Function &F : M) {
    if (F.isDeclaration() || isMathLibrary(F))
      continue;
    SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Backedges;
    FindFunctionBackedges(F, Backedges);
    SetVector<Instruction *> Places;
    Places.insert(F.getEntryBlock().getTerminator());
    for (auto [From, To] : Backedges)
      Places.insert(const_cast<BasicBlock *>(From)->getTerminator());
    for (Instruction *Place : Places)
      if (!Place->getParent()->getTerminatingMustTailCall())
        charge(*Place, Sites);
  }
}

} // namespace gpuport

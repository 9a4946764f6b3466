#include "Lowering/Checks/Substitutes.h"

#include "Lowering/Checks/Marks.h"
#include "Lowering/Common/Kernel.h"
#include "Lowering/Common/Neutral.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace gpuport {

static Value *addressOf(const CheckedAccess &C) {
  return C.Check->getOperand(0);
}

/// The index or pointer that \p C puts in shared memory, or null.
static Value *sharedValueOf(const CheckedAccess &C) {
  auto *Store = dyn_cast<StoreInst>(C.Access);
  return Store && Store->getValueOperand()->getType()->isIntOrPtrTy() &&
                 pointsToShared(addressOf(C))
             ? Store->getValueOperand()
             : nullptr;
}

void followSubstitutes(Function &F, ArrayRef<CheckedAccess> All) {
  Marks Marked(
      F, map_to_vector(All, [](const CheckedAccess &C) { return C.Check; }),
      {.Type = Type::getInt1Ty(F.getContext())});
  SmallVector<Value *> Wanted;
  SmallVector<CheckedAccess> Dependent, Sharing;
  for (const CheckedAccess &C : All)
    if (Marked.mayBeMarked(addressOf(C))) {
      Dependent.push_back(C);
      Wanted.push_back(addressOf(C));
    }
  if (Dependent.empty())
    return;
  for (const CheckedAccess &C : All)
    if (Value *Shared = sharedValueOf(C);
        Shared && Marked.mayBeMarked(Shared)) {
      Sharing.push_back(C);
      Wanted.push_back(Shared);
    }

  Marked.emit(Wanted, [&](IRBuilderBase &B, Instruction &Check) {
    Value *Address = Check.getOperand(0);
    return B.CreateOr(B.CreateICmpNE(&Check, Address), Marked.of(Address));
  });
  for (const CheckedAccess &C : Dependent) {
    IRBuilder<> B(C.Check);
    Value *Substituted =
        B.CreateIntToPtr(B.getInt64(abi::SubstitutedOrigin), B.getPtrTy());
    C.Check->setOperand(1, B.CreateSelect(Marked.of(addressOf(C)), Substituted,
                                          C.Check->getOperand(1)));
  }
  for (const CheckedAccess &C : Sharing) {
    NeutralBuilder B(SplitBlockAndInsertIfThen(Marked.of(sharedValueOf(C)),
                                               C.Access->getNextNode(),
                                               /*Unreachable=*/false));
    B.callRuntime("share_substitute", Effect::Memory, B.getVoidTy(),
                  {addressOf(C), B.getInt64(F.getDataLayout().getTypeStoreSize(
                                     sharedValueOf(C)->getType()))});
  }
}

} // namespace gpuport

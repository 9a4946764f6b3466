#include "Lowering/Checks/AbsentLanes.h"

#include "Lowering/Checks/Marks.h"
#include "Lowering/Common/Kernel.h"
#include "Lowering/Common/MemoryAccess.h"
#include "Lowering/Common/Neutral.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace gpuport {
namespace {

bool isAmds(const Instruction &Shuffle) {
  return callsRuntime(Shuffle, "wave_shuffle");
}

bool isPrintfArguments(const Value &Local) {
  return any_of(Local.users(), [](const User *U) {
    return callsRuntime(*cast<Instruction>(U), "vprintf");
  });
}

/// Whether anyone but the thread itself can tell what \p I does.
bool hasEffect(Instruction &I) {
  return effectOf(I) == Effect::Thread ||
         any_of(accessesOf(I), [](const MemoryAccess &Access) {
           const Value *Object = getUnderlyingObject(Access.pointer(), 0);
           return Access.Writes &&
                  (!isa<AllocaInst>(Object) || isPrintfArguments(*Object));
         });
}

/// The same shuffle, of 64 bits whose upper half is the value's mark.
Value *shuffleWithMark(IRBuilderBase &B, CallInst &Shuffle,
                       const Marks &Marked) {
  SmallVector<Value *> Arguments(Shuffle.args());
  Value *&Data = Arguments[Arguments.size() - 2];
  Value *Mark = B.CreateZExt(Marked.of(Data), B.getInt64Ty());
  Data = B.CreateOr(B.CreateShl(Mark, 32), B.CreateZExt(Data, B.getInt64Ty()));
  NeutralBuilder Caller(&*B.GetInsertPoint());
  Caller.SetCurrentDebugLocation(Shuffle.getDebugLoc());
  return Caller.callRuntime(isAmds(Shuffle) ? "marked_wave_shuffle"
                                            : "marked_shuffle",
                            Effect::Collective, B.getInt64Ty(), Arguments);
}

} // namespace

void reportAbsentLanes(Function &F, SiteTable &Sites) {
  SmallVector<Instruction *> Shuffles;
  for (Instruction &I : instructions(F))
    if (callsRuntime(I, "shuffle") || isAmds(I))
      Shuffles.push_back(&I);
  if (Shuffles.empty())
    return;
  // AMD's instruction set promises a zero, where NVIDIA's promises nothing.
  Marks Marked(F, Shuffles,
               {.Type = Type::getInt32Ty(F.getContext()),
                .FollowsBranches = true,
                .ZeroIsNeutral = isAmds(*Shuffles.front())});

  SmallVector<std::pair<Instruction *, SmallVector<Value *>>> Uses;
  SmallVector<Value *> Wanted;
  for (Instruction &I : instructions(F)) {
    if (!hasEffect(I) || Sites.isTrusted(I))
      continue;
    SmallVector<Value *> Inputs(Marked.conditionsOf(I.getParent()));
    copy_if(I.operand_values(), std::back_inserter(Inputs),
            [&](Value *V) { return Marked.mayBeMarked(V); });
    append_range(Wanted, Inputs);
    if (!Inputs.empty())
      Uses.emplace_back(&I, std::move(Inputs));
  }

  SmallVector<std::pair<Instruction *, Value *>> Replaced;
  Marked.emit(Wanted, [&](IRBuilderBase &B, Instruction &Shuffle) {
    Value *Both = shuffleWithMark(B, cast<CallInst>(Shuffle), Marked);
    Replaced.emplace_back(&Shuffle, B.CreateTrunc(Both, B.getInt32Ty()));
    return B.CreateTrunc(B.CreateLShr(Both, 32), B.getInt32Ty());
  });
  for (const auto &[Use, Inputs] : Uses) {
    NeutralBuilder B(Use);
    Value *Mark = Marked.of(B, Inputs);
    std::optional<MemoryAccess> Access = accessOf(*Use);
    if (!isa<StoreInst>(Use) || !pointsToShared(Access->pointer()) ||
        Marked.mayBeMarked(Access->pointer())) {
      B.callRuntime("use_shuffled", Effect::Thread, B.getVoidTy(), {Mark});
      continue;
    }
    // Every lane may put its value in shared memory, for only one to be read.
    B.SetInsertPoint(Use->getNextNode());
    B.callRuntime("share_shuffled", Effect::Memory, B.getVoidTy(),
                  {Mark, Access->pointer(), Access->Size});
  }
  for (auto [Shuffle, Result] : Replaced) {
    Shuffle->replaceAllUsesWith(Result);
    Shuffle->eraseFromParent();
  }
}

} // namespace gpuport

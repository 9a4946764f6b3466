#include "Lowering/Proof/Taint.h"

#include "Lowering/Checks/AccessTraits.h"
#include "Lowering/Common/Neutral.h"
#include "Lowering/Prepare/Retarget.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace gpuport {

bool isFixedMemory(const Value *Pointer) {
  const Value *Object = getUnderlyingObject(Pointer, 0);
  const auto *Table = dyn_cast<GlobalVariable>(Object);
  return Table ? Table->isConstant() && !Table->hasMetadata("gpuport.variable")
               : isKernelArguments(*Object);
}

bool callsMaths(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && (effectOf(I) == Effect::Pure || isMathLibrary(*Callee) ||
                    (Callee->isIntrinsic() && Callee->doesNotAccessMemory()));
}

bool isShuffle(const Instruction &I, unsigned &Moved) {
  Moved = callsRuntime(I, "shuffle");
  return Moved || callsRuntime(I, "wave_shuffle") ||
         callsRuntime(I, "wave_gather") || callsRuntime(I, "wave_scatter") ||
         callsRuntime(I, "wave_first");
}

static bool bringsData(const Instruction &I) {
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return !isFixedMemory(Load->getPointerOperand());
  // What nothing has set can come into play with other data.
  return isa<PHINode, SelectInst>(I) &&
         any_of(I.operand_values(), IsaPred<UndefValue>);
}

static bool passesData(const Instruction &I) {
  unsigned Moved = 0;
  return !I.getType()->isVoidTy() && !I.getType()->isPointerTy() &&
         !I.isAtomic() &&
         (!isa<CallBase>(I) || callsMaths(I) || isShuffle(I, Moved));
}

Taint::Taint(const Function &F) {
  SmallVector<const Instruction *> Pending;
  for (const Instruction &I : instructions(F))
    if (bringsData(I))
      Pending.push_back(&I);
  while (!Pending.empty())
    if (const Instruction *I = Pending.pop_back_val();
        passesData(*I) && Tainted.insert(I).second)
      for (const User *U : I->users())
        Pending.push_back(cast<Instruction>(U));
}

bool Taint::reaches(const Instruction &I) const {
  return any_of(I.operand_values(), [&](const Value *V) { return has(V); });
}

} // namespace gpuport

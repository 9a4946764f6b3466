#include "Lowering/Timing/Steering.h"

#include "Lowering/Common/Neutral.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gpuport {
namespace {

/// The variable or parameter that \p I accesses, or null if that is not known.
const Value *objectOf(const Instruction &I) {
  const Value *Object = getUnderlyingObject(accessedAddress(I), 0);
  return isa<Argument, GlobalVariable, AllocaInst>(Object) ? Object : nullptr;
}

bool differsByLane(const Instruction &I) {
  if (std::optional<Coordinate> Which = coordinateOf(I))
    return *Which <= Coordinate::Rank;
  const auto *Call = dyn_cast<CallInst>(&I);
  if (!Call)
    return isa<AllocaInst>(I) || I.isAtomic();
  StringRef Name = Call->getCalledOperand()->getName();
  return Name.contains(".tid.") || Name.contains("workitem") ||
         Name.contains("lane") || Name.contains("mbcnt") ||
         (!isa<IntrinsicInst>(I) && Call->arg_empty());
}

} // namespace

const Value *accessedAddress(const Instruction &I) {
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return Update->getPointerOperand();
  if (const auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I))
    return Swap->getPointerOperand();
  return getLoadStorePointerOperand(&I);
}

DenseSet<const Value *> findSteering(const Function &Kernel) {
  DenseSet<const Value *> Steering;
  SmallVector<const Value *> Pending;
  auto Add = [&](const Value *V) {
    if (isa<Instruction, Argument>(V) && Steering.insert(V).second)
      Pending.push_back(V);
  };
  SmallVector<std::pair<const Instruction *, const Value *>> Writes;
  for (const Instruction &I : instructions(Kernel)) {
    if (const Value *Address = accessedAddress(I)) {
      Add(Address);
      if (!isa<LoadInst>(I))
        Writes.emplace_back(&I, objectOf(I));
    } else if (I.isTerminator()) {
      for_each(I.operand_values(), Add);
    } else if (const auto *Call = dyn_cast<CallInst>(&I)) {
      // It may be an access that has not been lowered yet.
      for (const Value *Operand : Call->args())
        if (Operand->getType()->isPointerTy() || Call->isInlineAsm())
          Add(Operand);
    }
  }
  DenseSet<const Value *> ObjectsRead;
  while (!Pending.empty()) {
    const auto *I = dyn_cast<Instruction>(Pending.pop_back_val());
    if (!I)
      continue;
    for_each(I->operand_values(), Add);
    if (!accessedAddress(*I) || isa<StoreInst>(I))
      continue;
    if (const Value *Read = objectOf(*I); ObjectsRead.insert(Read).second)
      for (auto [Write, Written] : Writes)
        if (!Read || !Written || Read == Written ||
            (isa<GlobalVariable>(Read) && isa<GlobalVariable>(Written) &&
             cast<GlobalVariable>(Read)->isDeclaration()))
          Add(Write);
  }
  return Steering;
}

bool isWarpUniform(const Value &V) {
  SmallVector<const Value *> Pending = {&V};
  DenseSet<const Value *> Seen = {&V};
  while (!Pending.empty()) {
    const auto *I = dyn_cast<Instruction>(Pending.pop_back_val());
    if (!I)
      continue;
    if (differsByLane(*I))
      return false;
    for (const Value *Operand : I->operands())
      if (Seen.insert(Operand).second)
        Pending.push_back(Operand);
  }
  return true;
}

} // namespace gpuport

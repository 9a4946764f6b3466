#include "Lowering/Finish/Atomics.h"

#include "Lowering/Common/MemoryAccess.h"
#include "Lowering/Warp/WarpCode.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;

namespace gpuport {
namespace {

/// Updates of one class commute with each other.
std::optional<AtomicRMWInst::BinOp> commutingClass(const Instruction &I) {
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  if (!Update || !I.use_empty())
    return std::nullopt;
  switch (Update->getOperation()) {
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub:
    return AtomicRMWInst::Add;
  case AtomicRMWInst::And:
  case AtomicRMWInst::Or:
  case AtomicRMWInst::Xor:
  case AtomicRMWInst::Min:
  case AtomicRMWInst::Max:
  case AtomicRMWInst::UMin:
  case AtomicRMWInst::UMax:
    return Update->getOperation();
  default:
    return std::nullopt;
  }
}

void makePlain(Instruction &I) {
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    lowerAtomicRMWInst(Update);
  else if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I))
    lowerAtomicCmpXchgInst(Swap);
  else if (auto *Load = dyn_cast<LoadInst>(&I))
    Load->setAtomic(AtomicOrdering::NotAtomic);
  else
    cast<StoreInst>(I).setAtomic(AtomicOrdering::NotAtomic);
}

} // namespace

bool atomicsCommute(ArrayRef<Function *> Functions) {
  std::optional<AtomicRMWInst::BinOp> Common;
  for (Function *F : Functions)
    for (Instruction &I : instructions(F)) {
      std::optional<MemoryAccess> Access = accessOf(I);
      if (!Access || !I.isAtomic() || pointsToShared(Access->pointer()))
        continue;
      std::optional<AtomicRMWInst::BinOp> Class = commutingClass(I);
      if (!Class || (Common && Class != Common))
        return false;
      Common = Class;
    }
  return true;
}

void eraseFences(Module &M) {
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (isa<FenceInst>(I))
        I.eraseFromParent();
}

void relaxAtomics(Module &M, ArrayRef<Kernel> Kernels, bool OneWorker) {
  // Only a kernel with no unknown calls runs on several workers.
  DenseSet<const Function *> Parallel;
  for (const Kernel &K : Kernels)
    if (!OneWorker && !K.OrderSensitive)
      Parallel.insert_range(
          reachOf(K.RunBlock ? *K.RunBlock : *K.RunThread).Functions);
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      std::optional<MemoryAccess> Access = accessOf(I);
      if (!Access || !I.isAtomic() || isWarpCode(F))
        continue;
      auto *Update = dyn_cast<AtomicRMWInst>(&I);
      if (!Update || !Parallel.contains(&F) ||
          pointsToShared(Access->pointer())) {
        makePlain(I);
      } else {
        Update->setSyncScopeID(SyncScope::System);
        Update->setOrdering(AtomicOrdering::Monotonic);
      }
    }
}

} // namespace gpuport

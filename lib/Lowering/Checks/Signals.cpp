#include "Lowering/Checks/Signals.h"

#include "Lowering/Common/Kernel.h"
#include "Lowering/Common/Neutral.h"
#include "Lowering/Prepare/Retarget.h"
#include "Lowering/Prepare/Synchronization.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gpuport {
namespace {

/// All that uses \p Read, or a number computed from it.
SmallSetVector<const Value *, 16> usersOf(const Instruction &Read) {
  SmallSetVector<const Value *, 16> Users(from_range, Read.users());
  for (size_t Next = 0; Next < Users.size(); ++Next)
    if (!isa<LoadInst, GetElementPtrInst>(Users[Next]))
      Users.insert_range(Users[Next]->users());
  return Users;
}

bool isTest(const Value *V) {
  return isa<CmpInst, BranchInst, SwitchInst, ReturnInst>(V);
}

/// Whether the value of \p Read may decide what threads do next, or where.
bool steers(const Instruction &Read) {
  return any_of(usersOf(Read), [&](const Value *User) {
    if (const auto *Store = dyn_cast<StoreInst>(User))
      return Read.getType()->isIntOrPtrTy() && !Store->isVolatile() &&
             (pointsToShared(Store->getPointerOperand()) ||
              isa<AllocaInst>(getUnderlyingObject(Store->getPointerOperand())));
    return isTest(User) || isa<GetElementPtrInst, LoadInst>(User);
  });
}

/// Whether what \p I reads may tell its thread that another has got somewhere.
bool acquires(const Instruction &I) {
  return !I.use_empty() &&
         (I.isAtomic() || isPolled(I) || (I.isVolatile() && steers(I)));
}

/// Whether the two are computed in the same way.
bool isSameValue(const Value *A, const Value *B, unsigned Depth = 6) {
  const auto *First = dyn_cast<Instruction>(A),
             *Second = dyn_cast<Instruction>(B);
  if (A == B || !First || !Second)
    return A == B;
  return Depth && First->isSameOperationAs(Second) &&
         !isa<PHINode, AllocaInst>(First) && !First->mayWriteToMemory() &&
         equal(First->operand_values(), Second->operand_values(),
               [&](const Value *X, const Value *Y) {
                 return isSameValue(X, Y, Depth - 1);
               });
}

/// The stores that put a number computed from \p Read back where it was read.
SmallVector<const Value *> storesBack(const Instruction &Read) {
  const auto *Load = dyn_cast<LoadInst>(&Read);
  if (!Load)
    return {};
  return to_vector(make_filter_range(usersOf(Read), [&](const Value *User) {
    const auto *Store = dyn_cast<StoreInst>(User);
    return Store &&
           isSameValue(Store->getPointerOperand(), Load->getPointerOperand());
  }));
}

/// A lock is taken by putting something other than zero in place of a constant.
bool takesLock(const Instruction &I) {
  if (const auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I))
    return isa<Constant>(Swap->getCompareOperand()) && !onlyReads(I) &&
           !match(Swap->getNewValOperand(), m_Zero());
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  return Update && !match(Update->getValOperand(), m_Zero()) &&
         (Update->getOperation() == AtomicRMWInst::Xchg ||
          (Update->getOperation() == AtomicRMWInst::Or && isPolled(I)));
}

bool drawsTicket(const Instruction &I) {
  using enum AtomicRMWInst::BinOp;
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  return Update && !isPolled(I) && !onlyReads(I) &&
         is_contained({Add, Sub, UIncWrap, UDecWrap}, Update->getOperation());
}

AtomicOrdering orderingOf(const Instruction &I, SiteTable &Sites) {
  if (const auto *Fence = dyn_cast<FenceInst>(&I))
    return Fence->getOrdering();
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return Load->getOrdering();
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return Store->getOrdering();
  // Clang's header makes CUDA's relaxed atomics sequentially consistent.
  if (Sites.isInLibraryHeader(I, "__clang_cuda_device_functions.h"))
    return AtomicOrdering::Monotonic;
  const auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I);
  return Swap ? Swap->getMergedOrdering()
              : cast<AtomicRMWInst>(I).getOrdering();
}

/// Whether \p Fence does no more than the barrier or the meeting beside it.
bool isPartOfBarrier(const FenceInst &Fence) {
  StringRef Scope =
      Fence.getContext().getSyncScopeName(Fence.getSyncScopeID()).value_or("");
  auto IsBarrier = [](const Instruction *I) {
    return I && effectOf(*I) == Effect::Barrier;
  };
  return Scope.starts_with("wavefront") || Scope.starts_with("singlethread") ||
         (!isDeviceWide(Fence) &&
          (IsBarrier(Fence.getPrevNode()) || IsBarrier(Fence.getNextNode())));
}

} // namespace

bool isTested(const Instruction &Read) { return any_of(usersOf(Read), isTest); }

bool isStoredBack(const Instruction &Read) { return !storesBack(Read).empty(); }

bool onlyReads(const Instruction &I) {
  if (const auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I))
    return Swap->getCompareOperand() == Swap->getNewValOperand();
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  return isa<LoadInst>(I) ||
         (Update && Update->getOperation() != AtomicRMWInst::Xchg &&
          match(Update->getValOperand(), m_Zero()));
}

uint32_t fenceFlagsOf(const Instruction &I, SiteTable &Sites) {
  const auto *Fence = dyn_cast<FenceInst>(&I);
  if (!I.isAtomic() || (Fence && isPartOfBarrier(*Fence)))
    return 0;
  AtomicOrdering Order = orderingOf(I, Sites);
  uint32_t Flags = 0;
  if (isAcquireOrStronger(Order) && !isa<StoreInst>(I))
    Flags |= abi::AcquiringFence;
  if (isReleaseOrStronger(Order) && !isa<LoadInst>(I))
    Flags |= abi::ReleasingFence;
  return Flags && isDeviceWide(I) ? Flags | abi::DeviceWideFence : Flags;
}

SignalTraits::SignalTraits(Function &F, const DominatorTree &Tree)
    : F(F), Tree(Tree) {
  for (Instruction &I : instructions(F)) {
    std::optional<MemoryAccess> Access = accessOf(I);
    if (!Access || !Access->Reads)
      continue;
    if (acquires(I))
      Steering.insert(arrayOf(Access->pointer()));
    if (I.isVolatile())
      StoresBack.insert_range(storesBack(I));
  }
}

const Value *SignalTraits::arrayOf(const Value *Pointer) const {
  const Value *Object = getUnderlyingObject(Pointer, /*MaxLookup=*/0);
  const auto *Load = dyn_cast<LoadInst>(Object);
  bool IsParameter =
      Load && F.hasFnAttribute(KernelAttribute) &&
      getUnderlyingObject(Load->getPointerOperand()) == F.getArg(0);
  return IsParameter || isa<GlobalVariable, AllocaInst>(Object) ? Object
                                                                : nullptr;
}

uint32_t SignalTraits::updateFlagsOf(const StoreInst &Store) const {
  if (StoresBack.contains(&Store))
    return abi::Updates | abi::BuildsOnOld;
  // As in `if (x > *largest) *largest = x`.
  for (const Instruction &I : instructions(F))
    if (const auto *Compare = dyn_cast<CmpInst>(&I))
      for (unsigned Side : {0, 1})
        if (const auto *Old = dyn_cast<LoadInst>(Compare->getOperand(Side));
            Old && !isa<Constant>(Store.getValueOperand()) &&
            isSameValue(Old->getPointerOperand(), Store.getPointerOperand()) &&
            isSameValue(Compare->getOperand(1 - Side),
                        Store.getValueOperand()) &&
            Tree.dominates(Compare, &Store))
          return abi::Updates;
  return 0;
}

uint32_t SignalTraits::flagsOf(const MemoryAccess &Access) const {
  const Instruction &I = Access.instruction();
  uint32_t Flags = 0;
  if (Access.Reads && acquires(I))
    Flags |= abi::Acquires | (takesLock(I) ? abi::Locks : 0) |
             (drawsTicket(I) ? abi::DrawsTicket : 0);
  if (I.isAtomic())
    return isDeviceWide(I) || pointsToShared(Access.pointer())
               ? Flags
               : Flags | abi::BlockScope;
  if (!I.isVolatile())
    return Flags;
  const Value *Array = arrayOf(Access.pointer());
  if (!F.hasFnAttribute(KernelAttribute) || Steering.contains(Array) ||
      Steering.contains(nullptr) || (!Array && !Steering.empty()) ||
      isStoredBack(I))
    Flags |= abi::Signals;
  const auto *Store = dyn_cast<StoreInst>(&I);
  return Store ? Flags | updateFlagsOf(*Store) : Flags;
}

} // namespace gpuport

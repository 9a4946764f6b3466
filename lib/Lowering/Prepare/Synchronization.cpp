#include "Lowering/Prepare/Synchronization.h"

#include "Lowering/Checks/Signals.h"
#include "Lowering/Common/MemoryAccess.h"
#include "Lowering/Common/Neutral.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

using namespace llvm;

namespace gpuport {
namespace {

constexpr StringLiteral PolledMetadata = "gpuport.polled";

struct Poll {
  Instruction *Read;
  BasicBlock *Preheader;
  /// What else the loop carries from turn to turn.
  SmallVector<Value *> State;
  SmallVector<BasicBlock *> Exits;
};

bool isInvariant(const Value *V, const Loop &L, unsigned Depth = 8) {
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || !L.contains(I))
    return true;
  // A pointer that is loaded afresh is taken to stay the same.
  return Depth && !isa<PHINode>(I) &&
         all_of(I->operands(), [&](Value *Operand) {
           return isInvariant(Operand, L, Depth - 1);
         });
}

/// After a fence or a sleep, a GPU compiler reads even plain memory again.
bool rereadsPlainMemory(const Loop &L) {
  return any_of(L.blocks(), [](const BasicBlock *Block) {
    return any_of(*Block, [](const Instruction &I) {
      const auto *Fence = dyn_cast<FenceInst>(&I);
      return callsRuntime(I, "pause") || (Fence && isDeviceWide(*Fence));
    });
  });
}

bool decidesExit(const Instruction &Read, const Loop &L) {
  return any_of(Read.users(), [&](const User *Compare) {
    return isa<CmpInst>(Compare) &&
           any_of(Compare->users(), [&](const User *U) {
             const auto *Branch = dyn_cast<BranchInst>(U);
             return Branch && L.contains(Branch) &&
                    L.isLoopExiting(Branch->getParent());
           });
  });
}

/// Whether nothing that another thread does can change how often \p L turns.
bool isCounted(const Loop &L) {
  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  SmallSetVector<const Value *, 16> Inputs;
  for (const BasicBlock *Block : Exiting) {
    if (Block != L.getHeader() && Block != L.getLoopLatch())
      return false;
    Inputs.insert(Block->getTerminator()->getOperand(0));
  }
  for (size_t Next = 0; Next < Inputs.size(); ++Next) {
    const auto *I = dyn_cast<Instruction>(Inputs[Next]);
    if (!I || !L.contains(I))
      continue;
    if (I->mayReadFromMemory() ||
        (isa<PHINode>(I) && I->getParent() != L.getHeader()))
      return false;
    Inputs.insert_range(I->operand_values());
  }
  return !Exiting.empty();
}

bool mayWaitOn(Instruction &I, const Loop &L) {
  std::optional<MemoryAccess> Access = accessOf(I);
  if (!Access || !Access->Reads || I.use_empty() ||
      isa<AllocaInst>(getUnderlyingObject(Access->pointer())))
    return false;
  if (isStoredBack(I) && !isTested(I))
    return false;
  // A look-back stays at one flag until that is set, and then moves on.
  if (!isInvariant(Access->pointer(), L))
    return (I.isAtomic() || I.isVolatile()) && onlyReads(I) && isTested(I);
  return I.isAtomic() || I.isVolatile() ||
         (decidesExit(I, L) && rereadsPlainMemory(L));
}

std::vector<Poll> findPolls(Function &F) {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  for (Loop *L : Loops)
    simplifyLoop(L, &Dominators, &Loops, nullptr, nullptr, nullptr, false);
  TargetLibraryInfoImpl LibraryImpl(F.getParent()->getTargetTriple());
  TargetLibraryInfo Library(LibraryImpl);
  AssumptionCache Assumptions(F);
  ScalarEvolution Evolution(F, Library, Assumptions, Dominators, Loops);

  std::vector<Poll> Polls;
  for (Instruction &I : instructions(F)) {
    Loop *L = Loops.getLoopFor(I.getParent());
    if (!L || !L->getLoopPreheader() || !mayWaitOn(I, *L) || isCounted(*L) ||
        Evolution.hasLoopInvariantBackedgeTakenCount(L))
      continue;
    Poll &Found = Polls.emplace_back(&I, L->getLoopPreheader());
    append_range(Found.State, make_pointer_range(L->getHeader()->phis()));
    L->getUniqueExitBlocks(Found.Exits);
  }
  return Polls;
}

/// A hash of \p Values. It is never zero, which stands for "none yet".
Value *fingerprint(NeutralBuilder &B, ArrayRef<Value *> Values) {
  constexpr uint64_t OddMultiplier = 0x9e3779b97f4a7c15;
  Value *Hash = B.getInt64(0);
  for (Value *V : Values)
    Hash =
        B.CreateMul(B.CreateXor(Hash, bitsOf(B, V)), B.getInt64(OddMultiplier));
  return B.CreateOr(Hash, 1);
}

/// Whether \p Values are what they were on the loop's previous turn.
Value *isUnchanged(NeutralBuilder &B, const Poll &P, ArrayRef<Value *> Values) {
  BasicBlock &Entry = P.Read->getFunction()->getEntryBlock();
  Value *Previous = IRBuilder<>(&Entry.front()).CreateAlloca(B.getInt64Ty());
  IRBuilder<>(P.Preheader->getTerminator())
      .CreateStore(B.getInt64(0), Previous);
  Value *Now = fingerprint(B, Values);
  Value *Same = B.CreateICmpEQ(B.CreateLoad(B.getInt64Ty(), Previous), Now);
  B.CreateStore(Now, Previous);
  return Same;
}

void converge(Instruction &Before) {
  NeutralBuilder B(&Before);
  B.callRuntime("converge", Effect::Collective, B.getVoidTy(), {});
}

void insertPoll(const Poll &P) {
  Instruction &Read = *P.Read;
  Read.setMetadata(PolledMetadata, MDNode::get(Read.getContext(), {}));
  if (auto *Load = dyn_cast<LoadInst>(&Read))
    Load->setVolatile(true);
  NeutralBuilder B(Read.getNextNode());
  Value *Seen =
      isa<AtomicCmpXchgInst>(Read) ? B.CreateExtractValue(&Read, 0) : &Read;
  Value *Repeats = isUnchanged(B, P, {accessOf(Read)->pointer(), Seen});
  B.SetInsertPoint(
      SplitBlockAndInsertIfThen(Repeats, B.GetInsertPoint(), false));
  B.SetCurrentDebugLocation(Read.getDebugLoc());
  SmallVector<Value *> All = P.State;
  All.push_back(Seen);
  Value *IsStuck = B.CreateZExt(isUnchanged(B, P, All), B.getInt32Ty());
  B.callRuntime("poll", Effect::Collective, B.getVoidTy(),
                {accessOf(Read)->pointer(), IsStuck});
}

} // namespace

bool isPolled(const Instruction &Read) {
  return Read.hasMetadata(PolledMetadata);
}

void keepLoopExits(Function &F) {
  auto MayTakeLock = [](const Instruction &I) {
    return isa<AtomicCmpXchgInst, AtomicRMWInst>(I) && !I.use_empty();
  };
  if (none_of(instructions(F), MayTakeLock))
    return;
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  for (Instruction &I : instructions(F)) {
    SmallVector<BasicBlock *> Exiting;
    if (Loop *L = Loops.getLoopFor(I.getParent()); L && MayTakeLock(I))
      L->getExitingBlocks(Exiting);
    // LLVM does not thread a jump through a convergent call.
    for (BasicBlock *Block : Exiting) {
      NeutralBuilder B(Block->getTerminator());
      B.callRuntime("keep", Effect::Collective, B.getVoidTy(), {});
    }
  }
}

void exposeSynchronization(Function &F, const Target &Gpu) {
  std::vector<Poll> Polls = findPolls(F);
  // A wavefront's lanes leave a loop together, which is why a lock that one of
  // them releases after the loop is never released.
  if (Gpu.Lang == Language::Hip)
    for (const Poll &P : Polls)
      for (BasicBlock *Exit : P.Exits)
        converge(*Exit->getFirstInsertionPt());
  // Splitting a block would move the end of a later loop's preheader.
  for (const Poll &P : reverse(Polls))
    insertPoll(P);

  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (callsRuntime(I, "pause") || callsRuntime(I, "keep")) {
      I.eraseFromParent();
      continue;
    }
    std::optional<MemoryAccess> Access = accessOf(I);
    if (!Access || !I.isVolatile() || I.isAtomic() || isPolled(I) ||
        isa<AllocaInst>(getUnderlyingObject(Access->pointer())))
      continue;
    converge(I);
    if (Access->Writes)
      converge(*I.getNextNode());
  }
}

} // namespace gpuport

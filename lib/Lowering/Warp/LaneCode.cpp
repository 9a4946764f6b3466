#include "Lowering/Warp/LaneCode.h"

#include "Lowering/Checks/AccessTraits.h"
#include "Lowering/Common/Kernel.h"
#include "Lowering/Counters/CountedCopies.h"
#include "Lowering/Loops/Regions.h"
#include "Lowering/Prepare/Retarget.h"
#include "Lowering/Warp/Counting.h"
#include "Lowering/Warp/LaneAccesses.h"
#include "Lowering/Warp/PlainReads.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace gpuport {
namespace {

/// Vector code of more than this takes longer to compile than it tends to save.
constexpr unsigned MostInstructions = 4000;

bool isSuspicion(const Instruction &I) {
  return callsRuntime(I, lane::SuspectIf) &&
         I.getOperand(0) == ConstantInt::getTrue(I.getContext());
}

/// Whether \p Call only tells LLVM something, or orders what is in order here.
bool hasNoEffect(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return isa<FenceInst>(I) ||
         (Call && Call->isAssumeLikeIntrinsic() && Call->use_empty());
}

bool isSupported(const CallInst &Call) {
  if (isUnknownCall(Call))
    return false;
  if (std::optional<Effect> Does = effectOf(Call))
    return Does == Effect::Pure || callsRuntime(Call, lane::Count) ||
           collectiveOf(Call) || callsRuntime(Call, "barrier") ||
           callsRuntime(Call, "counting_barrier");
  return !Call.getCalledFunction()->isIntrinsic() || isa<MemIntrinsic>(Call) ||
         (Call.doesNotAccessMemory() && Call.willReturn());
}

bool isSupported(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallInst>(&I))
    return isSupported(*Call);
  if (const auto *Local = dyn_cast<AllocaInst>(&I))
    return Local->isStaticAlloca();
  return !I.isTerminator() || isa<BranchInst, SwitchInst, ReturnInst>(I);
}

void suspectAt(Instruction &I) {
  NeutralBuilder B(&I);
  suspectIf(B, B.getTrue());
}

/// Makes copies of functions with their accesses marked and their calls
/// inlined. The copies are erased with it.
class Flattener {
public:
  Flattener(bool KeepsKinds, SiteTable &Sites)
      : KeepsKinds(KeepsKinds), Sites(Sites) {}
  Flattener(const Flattener &) = delete;
  ~Flattener() {
    for (Function *Copy : make_second_range(Copies))
      if (Copy)
        Copy->eraseFromParent();
  }

  /// The caller takes it over. Null if it is too large.
  Function *take(Function &F) {
    Function *Copy = flatten(F);
    return IsTooLarge ? nullptr : (Copies.erase(&F), Copy);
  }

private:
  Function *flatten(Function &F);

  const bool KeepsKinds;
  SiteTable &Sites;
  /// Null while the copy is being made.
  DenseMap<Function *, Function *> Copies;
  bool IsTooLarge = false;
};

/// Returns null for a function that is calling itself.
Function *Flattener::flatten(Function &F) {
  if (auto [Known, IsNew] = Copies.try_emplace(&F); !IsNew)
    return Known->second;
  IsTooLarge |= F.getInstructionCount() > MostInstructions;
  if (IsTooLarge)
    return nullptr;
  ValueToValueMapTy Mapping;
  Function *Copy = CloneFunction(&F, Mapping);
  if (isCountedCopy(F))
    markCounts(*Copy, Sites);
  if (KeepsKinds && !isMathLibrary(F))
    describePlainReads(F, Mapping, Sites);
  stripDebugInfo(*Copy);
  SmallVector<CallInst *> Calls;
  for (Instruction &I : make_early_inc_range(instructions(Copy))) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (hasNoEffect(I))
      I.eraseFromParent();
    else if (!isSupported(I))
      suspectAt(I);
    else if (Call && !Call->getCalledFunction()->isDeclaration() &&
             !isMathLibrary(*Call->getCalledFunction()))
      Calls.push_back(Call);
  }
  if (!isMathLibrary(F))
    markAccesses(*Copy, KeepsKinds);
  for (CallInst *Call : Calls) {
    Function *Original = Call->getCalledFunction(),
             *Callee = flatten(*Original);
    if (Callee)
      Call->setCalledFunction(Callee);
    IsTooLarge |= Copy->getInstructionCount() > MostInstructions;
    InlineFunctionInfo Info;
    if (!Callee || IsTooLarge ||
        !InlineFunction(*Call, Info, /*MergeAttributes=*/false, nullptr,
                        /*InsertLifetime=*/false)
             .isSuccess()) {
      Call->setCalledFunction(Original);
      suspectAt(*Call);
    }
  }
  return Copies[&F] = Copy;
}

/// A branch to code that is sure to raise a suspicion becomes that suspicion,
/// so that such code neither costs anything nor parts the lanes. Returns false
/// if all the code is such.
bool foldSuspicions(Function &F) {
  SmallPtrSet<BasicBlock *, 32> Live;
  SmallVector<BasicBlock *> Pending;
  for (BasicBlock &Block : F)
    if (isa<ReturnInst>(Block.getTerminator()))
      Pending.push_back(&Block);
  while (!Pending.empty())
    if (BasicBlock *Block = Pending.pop_back_val();
        none_of(*Block, isSuspicion) && Live.insert(Block).second)
      append_range(Pending, predecessors(Block));
  if (!Live.contains(&F.getEntryBlock()))
    return false;

  for (BasicBlock &Block : F) {
    auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
    if (!Live.contains(&Block) || !Branch || Branch->isUnconditional())
      continue;
    bool GoesOnIfTrue = Live.contains(Branch->getSuccessor(0));
    if (GoesOnIfTrue == Live.contains(Branch->getSuccessor(1)))
      continue;
    NeutralBuilder B(Branch);
    Value *Condition = Branch->getCondition();
    suspectIf(B, GoesOnIfTrue ? B.CreateNot(Condition) : Condition);
    Branch->setCondition(B.getInt1(GoesOnIfTrue));
    ConstantFoldTerminator(&Block);
  }
  EliminateUnreachableBlocks(F);
  return true;
}

/// An index that is computed again after a barrier need not be kept for it.
void recomputeAfterBarriers(Function &F) {
  SetVector<BasicBlock *> Entries;
  for (Instruction *I : to_vector(make_pointer_range(instructions(F))))
    if (effectOf(*I) == Effect::Barrier)
      Entries.insert(I->getParent()->splitBasicBlock(I->getNextNode()));
  if (Entries.empty())
    return;
  BlockUniformity Uniformity(F);
  recomputeAcrossBarriers(F, Entries, Uniformity);
}

} // namespace

void suspectIf(NeutralBuilder &B, Value *Condition) {
  if (Condition != B.getFalse())
    B.callRuntime(lane::SuspectIf, Effect::Memory, B.getVoidTy(), {Condition});
}

std::optional<abi::Collective> collectiveOf(const Instruction &I) {
  // In the order of abi::Collective.
  constexpr StringLiteral Names[] = {
      "sync_warp",        "shuffle",     "ballot",       "match_any",
      "match_all",        "reduce",      "converge",     "wave_barrier",
      "converged_ballot", "wave_gather", "wave_shuffle", "wave_scatter",
      "wave_first"};
  if (effectOf(I) == Effect::Collective)
    for (auto [Number, Name] : enumerate(Names))
      if (callsRuntime(I, Name))
        return abi::Collective(Number);
  return std::nullopt;
}

bool isFixedForLaunch(const Value *V) {
  V = V->stripPointerCasts();
  const auto *Load = dyn_cast<LoadInst>(V);
  if (!Load)
    return isa<GlobalVariable>(V);
  return isKernelArguments(
      *Load->getPointerOperand()->stripInBoundsConstantOffsets());
}

Function *makeLaneCode(Function &F, bool KeepsKinds, SiteTable &Sites,
                       Optimizer &Opt) {
  Function *Code = Flattener(KeepsKinds && !isCountedCopy(F), Sites).take(F);
  if (!Code)
    return nullptr;
  settleChecks(*Code);
  expandCopies(*Code);
  Opt.run(*Code, "lower-switch");
  if (!foldSuspicions(*Code)) {
    Code->eraseFromParent();
    return nullptr;
  }
  if (isCountedCopy(F))
    keepOnlyCounts(*Code, Opt);
  recomputeAfterBarriers(*Code);
  // A lane that is switched off still computes, with whatever it holds.
  for (Instruction &I : instructions(Code)) {
    I.dropPoisonGeneratingFlags();
    I.dropUnknownNonDebugMetadata();
  }
  Opt.run(*Code, "dce,mergereturn,loop-simplify,lcssa");
  return Code;
}

} // namespace gpuport

#include "Lowering/Host/HostQueries.h"

#include "Lowering/Common/Neutral.h"
#include "Lowering/Common/Sites.h"
#include "Lowering/Host/HostCode.h"
#include "Runtime/Host/Queries.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace gpuport {
namespace {

using rt::host::LongHostWork;

bool isStoreTo(const User *U, const Value *Address) {
  const auto *Store = dyn_cast<StoreInst>(U);
  return Store && Store->getPointerOperand() == Address;
}

/// Whether \p Answer goes nowhere, or only to variables that are never read.
bool isDiscarded(const Value &Answer) {
  return all_of(Answer.users(), [](const User *U) {
    const auto *Store = dyn_cast<StoreInst>(U);
    const Value *Variable = Store ? Store->getPointerOperand() : nullptr;
    return isa_and_present<AllocaInst>(Variable) &&
           all_of(Variable->users(), [&](const User *Other) {
             return isStoreTo(Other, Variable) || isa<LifetimeIntrinsic>(Other);
           });
  });
}

void addSteps(IRBuilder<> &B, Value *Steps) {
  Value *Counter = B.CreateThreadLocalAddress(runtimeThreadLocal(
      *B.GetInsertBlock()->getModule(), "__gpuport_host_steps"));
  B.CreateStore(B.CreateAdd(B.CreateLoad(B.getInt64Ty(), Counter), Steps),
                Counter);
}

void addSteps(BasicBlock::iterator Before, uint64_t Steps) {
  IRBuilder<> B(&*Before);
  B.SetCurrentDebugLocation({});
  addSteps(B, B.getInt64(Steps));
}

/// Whether \p Call runs code whose steps are not counted, such as a sleep.
bool leavesFile(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return !Callee || (Callee->isDeclarationForLinker() &&
                     !Callee->isIntrinsic() && !isVendorApi(*Callee));
}

bool isCalledFromOutside(const Function &F) {
  return !isKernelStub(F) && (F.use_empty() || F.hasAddressTaken());
}

void countSteps(Function &F) {
  constexpr unsigned BytesPerStep = 64;
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I); Call && !Call->isMustTailCall())
      Calls.push_back(Call);
  for (CallBase *Call : Calls) {
    if (auto *Move = dyn_cast<MemIntrinsic>(Call)) {
      IRBuilder<> B(Move);
      addSteps(B, B.CreateUDiv(B.CreateZExt(Move->getLength(), B.getInt64Ty()),
                               B.getInt64(BytesPerStep)));
    } else if (leavesFile(*Call) && Call->isTerminator()) {
      for (BasicBlock *Next : successors(Call))
        addSteps(Next->getFirstInsertionPt(), LongHostWork);
    } else if (leavesFile(*Call)) {
      addSteps(std::next(Call->getIterator()), LongHostWork);
    }
  }

  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  SmallPtrSet<const BasicBlock *, 8> Headers(from_range,
                                             make_second_range(BackEdges));
  for (BasicBlock &Block : F)
    if (Headers.contains(&Block))
      addSteps(Block.getFirstInsertionPt(), 1);
  addSteps(F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca(),
           isCalledFromOutside(F) ? LongHostWork : 1);
}

} // namespace

void instrumentQueries(Module &Host) {
  static const Regex Names("^(cuda|hip)(Stream|Event)Query(_ptsz|_spt)?$");
  SmallVector<CallBase *> Queries;
  for (Function &F : Host)
    if (F.isDeclaration() && Names.match(F.getName()))
      for (User *U : F.users())
        if (auto *Call = dyn_cast<CallBase>(U);
            Call && Call->getCalledFunction() == &F)
          Queries.push_back(Call);
  if (Queries.empty())
    return;
  for (Function &F : Host)
    if (!F.isDeclaration() && !F.hasFnAttribute(Attribute::Naked))
      countSteps(F);
  for (CallBase *Query : Queries) {
    NeutralBuilder B(Query);
    B.callRuntime("query_follows", Effect::Memory, B.getVoidTy(),
                  {B.getInt32(isDiscarded(*Query))});
  }
}

} // namespace gpuport

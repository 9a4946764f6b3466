#include "Lowering/Counters/CountedCopies.h"

#include "Lowering/Common/Neutral.h"
#include "Lowering/Prepare/Retarget.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace gpuport {
namespace {

void countBranch(Instruction &Branch) {
  NeutralBuilder B(&Branch);
  // Lanes agree if they go to the same block, whatever their values.
  Value *Way = nullptr;
  if (auto *Switch = dyn_cast<SwitchInst>(&Branch)) {
    SmallDenseMap<BasicBlock *, unsigned> Ways = {
        {Switch->getDefaultDest(), 0}};
    Way = B.getInt32(0);
    for (auto &Case : Switch->cases())
      Way = B.CreateSelect(
          B.CreateICmpEQ(Switch->getCondition(), Case.getCaseValue()),
          B.getInt32(Ways.try_emplace(Case.getCaseSuccessor(), Ways.size())
                         .first->second),
          Way);
  } else {
    Way = B.CreateZExt(cast<BranchInst>(Branch).getCondition(), B.getInt32Ty());
  }
  B.callRuntime("count_branch", Effect::Collective, B.getVoidTy(), {Way});
}

/// What takes the place of a call whose effect would outlast the rehearsal.
Value *standIn(CallInst &Call) {
  NeutralBuilder B(&Call);
  for (StringRef Name : {"malloc", "free", "clock"})
    if (callsRuntime(Call, Name))
      return B.callRuntime(("rehearse_" + Name).str(), Effect::Thread,
                           Call.getType(), SmallVector<Value *>(Call.args()));
  if (Call.doesNotReturn() || callsRuntime(Call, "unsupported"))
    B.callRuntime("rehearse_failure", Effect::Thread, B.getVoidTy(), {});
  return Call.getType()->isVoidTy() ? nullptr
                                    : Constant::getNullValue(Call.getType());
}

void handOver(Function &F, Function &Copy) {
  LLVMContext &Context = F.getContext();
  BasicBlock &Body = F.getEntryBlock();
  auto *Entry = BasicBlock::Create(Context, "", &F, &Body);
  auto *Rehearse = BasicBlock::Create(Context, "rehearse", &F);
  IRBuilder<> B(Entry);
  if (DISubprogram *Scope = F.getSubprogram())
    B.SetCurrentDebugLocation(DILocation::get(Context, 0, 0, Scope));
  Value *Flag =
      F.getParent()->getOrInsertGlobal("__gpuport_rehearsing", B.getInt8Ty());
  Instruction *Test = B.CreateLoad(B.getInt8Ty(), Flag);
  B.CreateCondBr(B.CreateIsNotNull(Test), Rehearse, &Body);
  for (Instruction &I : make_early_inc_range(Body))
    if (isa<AllocaInst>(I) && isa<Constant>(I.getOperand(0)))
      I.moveBefore(Test->getIterator());

  B.SetInsertPoint(Rehearse);
  CallInst *Call =
      B.CreateCall(&Copy, SmallVector<Value *>(make_pointer_range(F.args())));
  Call->setAttributes(Copy.getAttributes().removeFnAttributes(Context));
  Call->setIsNoInline();
  B.CreateRet(Call->getType()->isVoidTy() ? nullptr : Call);
}

} // namespace

std::vector<Function *> makeCountedCopies(Module &M) {
  MapVector<Function *, Function *> Copies;
  for (Function *F : to_vector(make_pointer_range(M))) {
    if (F->isDeclaration() || isMathLibrary(*F))
      continue;
    ValueToValueMapTy Mapping;
    Function *Copy = Copies[F] = CloneFunction(F, Mapping);
    Copy->setLinkage(GlobalValue::InternalLinkage);
    Copy->addFnAttr(CountedCopyAttribute, F->getName());
  }
  for (Function *Copy : make_second_range(Copies))
    for (Instruction &I : instructions(Copy))
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (Function *Callee = Copies.lookup(Call->getCalledFunction()))
          Call->setCalledFunction(Callee);
  return {make_second_range(Copies).begin(), make_second_range(Copies).end()};
}

bool isCountedCopy(const Function &F) {
  return F.hasFnAttribute(CountedCopyAttribute);
}

Function *countedCopyOf(Function &F) {
  for (Function &Copy : *F.getParent())
    if (isCountedCopy(Copy) &&
        Copy.getFnAttribute(CountedCopyAttribute).getValueAsString() ==
            F.getName())
      return &Copy;
  return nullptr;
}

void prepareRehearsal(Function &Copy) {
  for (Instruction &I : make_early_inc_range(instructions(Copy))) {
    std::optional<Effect> Does = effectOf(I);
    if (I.isTerminator() && I.getNumSuccessors() > 1) {
      countBranch(I);
    } else if (Does == Effect::Thread ||
               (Does == Effect::Memory && I.getType()->isVoidTy())) {
      if (Value *Result = standIn(cast<CallInst>(I)); !I.use_empty())
        I.replaceAllUsesWith(Result);
      I.eraseFromParent();
    }
  }
}

void connectCountedCopies(Module &M) {
  for (Function &Copy : M)
    if (isCountedCopy(Copy))
      handOver(
          *M.getFunction(
              Copy.getFnAttribute(CountedCopyAttribute).getValueAsString()),
          Copy);
}

} // namespace gpuport

// The Widener's control flow. Masks and phis are kept in variables, which are
// promoted to registers at the end.

#include "Lowering/Prepare/Retarget.h"
#include "Lowering/Warp/Widener.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace gpuport {

Widener::Widener(Function &Source, Schedule &Blocks, Function &Result,
                 GangLayout Layout, WideCallees Callees)
    : Source(Source), Result(Result), Blocks(Blocks),
      Shape(Source, Blocks, Layout), Layout(Layout), Callees(Callees),
      Data(Source.getDataLayout()),
      B(BasicBlock::Create(Source.getContext(), "", &Result)) {}

BasicBlock *Widener::newBlock() {
  return BasicBlock::Create(B.getContext(), "", &Result);
}

AllocaInst *Widener::newVariable(Type *T) {
  BasicBlock &Entry = Result.getEntryBlock();
  return IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(T);
}

static MDNode *weights(LLVMContext &Context, bool IsLikely) {
  MDBuilder Builder(Context);
  return IsLikely ? Builder.createLikelyBranchWeights()
                  : Builder.createUnlikelyBranchWeights();
}

void Widener::emitIf(Value *Condition, function_ref<void()> Then, bool IsRare) {
  BasicBlock *Body = newBlock(), *After = newBlock();
  B.CreateCondBr(Condition, Body, After,
                 IsRare ? weights(B.getContext(), false) : nullptr);
  B.SetInsertPoint(Body);
  Then();
  B.CreateBr(After);
  After->moveAfter(B.GetInsertBlock());
  B.SetInsertPoint(After);
}

Values Widener::emitChoice(Value *Condition, function_ref<Values()> Likely,
                           function_ref<Values()> Otherwise) {
  if (isa<ConstantInt>(Condition))
    return Condition == B.getTrue() ? Likely() : Otherwise();
  BasicBlock *Ways[] = {newBlock(), newBlock()}, *After = newBlock();
  B.CreateCondBr(B.CreateFreeze(Condition), Ways[0], Ways[1],
                 weights(B.getContext(), true));
  Values Results[2];
  for (unsigned Way : {0, 1}) {
    B.SetInsertPoint(Ways[Way]);
    Results[Way] = Way ? Otherwise() : Likely();
    Ways[Way] = B.CreateBr(After)->getParent();
  }
  B.SetInsertPoint(After);
  Values Merged;
  for (auto [First, Second] : zip_equal(Results[0], Results[1])) {
    PHINode *Phi = B.CreatePHI(First->getType(), 2);
    Phi->addIncoming(First, Ways[0]);
    Phi->addIncoming(Second, Ways[1]);
    Merged.push_back(Phi);
  }
  return Merged;
}

void Widener::emitSuspicion(Value *Condition) {
  if (Condition == B.getFalse())
    return;
  if (!Suspicion) {
    NeutralBuilder Stop(Suspicion = newBlock());
    CallInst *Call =
        Stop.callRuntime("warp_suspect", Effect::Memory, B.getVoidTy(), {});
    Call->getCalledFunction()->setDoesNotReturn();
    Stop.CreateUnreachable();
  }
  BasicBlock *After = newBlock();
  B.CreateCondBr(B.CreateFreeze(Condition), Suspicion, After,
                 weights(B.getContext(), false));
  B.SetInsertPoint(After);
}

/// What a phi of shape \p As keeps of \p V.
Values Widener::stateOf(Value *V, gpuport::Shape As) {
  if (As.isUniform())
    return {scalar(V)};
  if (!As.hasBase())
    return lanes(V);
  Values State = {base(V)};
  if (As.needsLanes())
    State.append({isLinear(V), vector(V)});
  return State;
}

/// No lane has come to \p Block yet.
void Widener::expect(BasicBlock *Block) {
  AllocaInst *&Arrived = Arrivals[Block];
  Arrived = Variables.emplace_back(newVariable(
      Blocks[Block].IsPartial ? B.getIntNTy(Layout.Width) : B.getInt1Ty()));
  B.CreateStore(Constant::getNullValue(Arrived->getAllocatedType()), Arrived);
  for (PHINode &Phi : Block->phis())
    for (Value *Nothing :
         stateOf(PoisonValue::get(Phi.getType()), Shape[&Phi])) {
      AllocaInst *Kept =
          Variables.emplace_back(newVariable(Nothing->getType()));
      PhiVariables[&Phi].push_back(Kept);
      B.CreateStore(PoisonValue::get(Nothing->getType()), Kept);
    }
}

/// The lanes \p Taking, which may be none, go from one block to the other.
void Widener::emitEdge(BasicBlock *From, BasicBlock *To, Value *Taking) {
  AllocaInst *Arrived = Arrivals[To];
  B.CreateStore(
      Blocks[To].IsPartial
          ? B.CreateOr(B.CreateLoad(Taking->getType(), Arrived), Taking)
          : B.getTrue(),
      Arrived);
  for (PHINode &Phi : To->phis())
    for (auto [New, Kept] :
         zip_equal(stateOf(Phi.getIncomingValueForBlock(From), Shape[&Phi]),
                   PhiVariables[&Phi]))
      B.CreateStore(Blocks[To].IsJoin
                        ? B.CreateSelect(toConditions(Taking), New,
                                         B.CreateLoad(New->getType(), Kept))
                        : New,
                    Kept);
}

void Widener::emitTerminator(Instruction &Last) {
  if (auto *Return = dyn_cast<ReturnInst>(&Last)) {
    if (Value *Given = Return->getReturnValue())
      for (Value *Part : lanes(Given))
        B.CreateStore(Part, Returned.emplace_back(Variables.emplace_back(
                                newVariable(Part->getType()))));
    return;
  }
  auto &Branch = cast<BranchInst>(Last);
  auto Take = [&](unsigned Way, Value *Taking) {
    emitEdge(Branch.getParent(), Branch.getSuccessor(Way), Taking);
    return Values();
  };
  if (Branch.isUnconditional()) {
    Take(0, Mask);
  } else if (Shape[&Branch].isUniform()) {
    BasicBlock *Ways[] = {newBlock(), newBlock()}, *After = newBlock();
    B.CreateCondBr(B.CreateFreeze(scalar(Branch.getCondition())), Ways[0],
                   Ways[1]);
    for (unsigned Way : {0, 1}) {
      B.SetInsertPoint(Ways[Way]);
      Take(Way, Mask);
      B.CreateBr(After);
    }
    B.SetInsertPoint(After);
  } else {
    Value *Holds = toBits(vector(Branch.getCondition()));
    Take(0, B.CreateAnd(Mask, Holds));
    Take(1, B.CreateAnd(Mask, B.CreateNot(Holds)));
  }
}

void Widener::emitInstruction(Instruction &I) {
  Wide Out;
  gpuport::Shape Own = Shape[&I];
  if (auto *Local = dyn_cast<AllocaInst>(&I)) {
    AllocaInst *Copy = newVariable(Local->getAllocatedType());
    Copy->setAlignment(Local->getAlign());
    Copy->setMetadata(LastingMetadata, MDNode::get(B.getContext(), {}));
    Out.Base = Copy;
  } else if (auto *Call = dyn_cast<CallInst>(&I)) {
    Out = emitCall(*Call);
  } else if (Own.isUniform()) {
    Out.Base = copyOf(I, map_to_vector(I.operand_values(),
                                       [&](Value *V) { return scalar(V); }));
  } else if (auto *Load = dyn_cast<LoadInst>(&I)) {
    Out.Lanes = emitLoad(*Load);
  } else if (auto *Store = dyn_cast<StoreInst>(&I)) {
    emitStore(*Store);
  } else {
    if (Own.hasBase())
      emitBase(I, Out);
    if (Own.needsLanes())
      Out.Lanes = emitLanes(I);
  }
  Widened[&I] = std::move(Out);
}

/// The block itself, and its children within its loop.
void Widener::emitBlock(BasicBlock *Block, Value *Present) {
  for (PHINode &Phi : Block->phis()) {
    auto State = map_to_vector<2>(PhiVariables[&Phi], [&](AllocaInst *Kept) {
      return cast<Value>(B.CreateLoad(Kept->getAllocatedType(), Kept));
    });
    Wide &Out = Widened[&Phi];
    if (!Shape[&Phi].hasBase())
      Out.Lanes = State;
    else if (Shape[&Phi].needsLanes())
      Out = {State[0], State[1], {State[2]}};
    else
      Out.Base = State[0];
  }
  Mask = Present;
  for (Instruction &I : make_range(Block->getFirstNonPHIIt(),
                                   Block->getTerminator()->getIterator()))
    emitInstruction(I);
  for (BasicBlock *Child : Blocks[Block].Children)
    expect(Child);
  emitTerminator(*Block->getTerminator());
  emitChildren(Blocks[Block].Children, Present);
}

void Widener::emitChildren(ArrayRef<BasicBlock *> Children, Value *OfParent) {
  for (BasicBlock *Child : Children) {
    if (Blocks[Child].IsCertain) {
      emitTree(Child, OfParent);
      continue;
    }
    AllocaInst *Kept = Arrivals[Child];
    Value *Arrived = B.CreateLoad(Kept->getAllocatedType(), Kept);
    emitIf(B.CreateIsNotNull(Arrived), [&] {
      emitTree(Child, Blocks[Child].IsPartial ? Arrived : OfParent);
    });
  }
}

void Widener::emitTree(BasicBlock *Block, Value *Entering) {
  const Schedule::Node &Own = Blocks[Block];
  if (!Own.IsHeader)
    return emitBlock(Block, Entering);
  for (BasicBlock *Child : Own.AfterLoop)
    expect(Child);
  BasicBlock *Top = newBlock();
  B.CreateBr(Top);
  B.SetInsertPoint(Top);
  AllocaInst *Kept = Arrivals[Block];
  Type *KeptType = Kept->getAllocatedType();
  Value *Present = Own.IsPartial ? B.CreateLoad(KeptType, Kept) : Entering;
  B.CreateStore(Constant::getNullValue(KeptType), Kept);
  // Another worker may have found that all this work is to be thrown away.
  if (!Own.IsShort) {
    LoadInst *Stop = B.CreateLoad(
        B.getInt8Ty(),
        B.module().getOrInsertGlobal("__gpuport_warp_stop", B.getInt8Ty()));
    Stop->setAtomic(AtomicOrdering::Monotonic);
    emitSuspicion(B.CreateIsNotNull(Stop));
  }
  emitBlock(Block, Present);
  BasicBlock *After = newBlock();
  B.CreateCondBr(B.CreateIsNotNull(B.CreateLoad(KeptType, Kept)), Top, After);
  B.SetInsertPoint(After);
  emitChildren(Own.AfterLoop, Entering);
}

std::vector<Constant *> Widener::run() {
  if (Source.hasFnAttribute(KernelAttribute)) {
    Widened[Source.getArg(0)].Base = Result.getArg(ArgumentsParameter);
    prepareShuffles();
    emitTree(&Source.getEntryBlock(), gangLanes());
    B.CreateRet(B.getInt32(0));
  } else {
    Argument *Next = Result.getArg(0);
    for (Argument &Parameter : Source.args())
      for (size_t Left = leavesOf(Parameter.getType(), Data).size(); Left--;)
        Widened[&Parameter].Lanes.push_back(++Next);
    emitTree(&Source.getEntryBlock(), Result.getArg(0));
    Value *Whole = PoisonValue::get(Result.getReturnType());
    for (auto [Index, Kept] : enumerate(Returned))
      Whole = B.CreateInsertValue(
          Whole, B.CreateLoad(Kept->getAllocatedType(), Kept), Index);
    B.CreateRet(Whole);
  }
  DominatorTree Tree(Result);
  PromoteMemToReg(Variables, Tree);
  return std::move(Sites);
}

} // namespace gpuport

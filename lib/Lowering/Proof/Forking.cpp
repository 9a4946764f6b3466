#include "Lowering/Proof/Forking.h"

#include "Lowering/Common/Neutral.h"
#include "Lowering/Proof/Taint.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace gpuport {
namespace {

constexpr StringLiteral ForkedMetadata = "gpuport.forked";

/// Arms are copied, and so can grow with each level of nesting.
constexpr unsigned LargestFunction = 20000;

using Blocks = SetVector<BasicBlock *>;

Blocks blocksBetween(BasicBlock *First, BasicBlock *Join) {
  Blocks Found;
  if (First != Join)
    Found.insert(First);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (BasicBlock *After : successors(Found[Next]))
      if (After != Join)
        Found.insert(After);
  return Found;
}

/// Whether \p I may run although this run's data would not lead there.
bool maySpeculate(const Instruction &I, const Taint &Data) {
  if (I.isTerminator())
    return isa<BranchInst>(I) && (isForked(I) || !Data.reaches(I));
  if (I.getType()->isPointerTy() && Data.reaches(I))
    return false;
  if (isa<MemIntrinsic>(I))
    return !Data.reaches(I);
  return !isa<CallBase>(I) || callsMaths(I) || callsRuntime(I, ForkOperation) ||
         callsRuntime(I, "trace_second_arm") || callsRuntime(I, "trace_merge");
}

/// A copy of an arm, with one way in and one way out.
struct Arm {
  BasicBlock *Entry, *Exit;
  /// What it gives each phi of the join.
  SmallVector<Value *> Results;
};

Arm copyArm(BranchInst &Branch, unsigned Way, const Blocks &Inside,
            BasicBlock &Join) {
  Function &F = *Join.getParent();
  BasicBlock *Head = Branch.getParent(), *First = Branch.getSuccessor(Way);
  Arm Copy = {BasicBlock::Create(F.getContext(), "", &F),
              BasicBlock::Create(F.getContext(), "", &F)};
  ValueToValueMapTy Map;
  Map[&Join] = Copy.Exit;
  Map[Head] = Copy.Entry;
  SmallVector<BasicBlock *> Copies;
  auto Leads = [&](BasicBlock *From, BasicBlock *To) {
    return Inside.contains(From) || (From == Head && To == First);
  };
  for (BasicBlock *Block : Inside) {
    Map[Block] = Copies.emplace_back(CloneBasicBlock(Block, Map, "", &F));
    for (PHINode &Phi : Copies.back()->phis())
      Phi.removeIncomingValueIf(
          [&](unsigned At) { return !Leads(Phi.getIncomingBlock(At), Block); },
          /*DeletePHIIfEmpty=*/false);
  }
  remapInstructionsInBlocks(Copies, Map);
  IRBuilder<>(Copy.Entry).CreateBr(cast<BasicBlock>(Map[First]));

  IRBuilder<> B(Copy.Exit);
  for (PHINode &Old : Join.phis()) {
    PHINode *New = B.CreatePHI(Old.getType(), 2);
    for (auto [Given, From] : zip_equal(Old.incoming_values(), Old.blocks()))
      if (Value *Mapped = Map.lookup(Given); Leads(From, &Join))
        New->addIncoming(Mapped ? Mapped : Given.get(),
                         cast<BasicBlock>(Map[From]));
    Value *Only = New->getIncomingValue(0);
    auto *Made = dyn_cast<Instruction>(Only);
    bool IsOlder = all_equal(New->incoming_values()) &&
                   !(Made && is_contained(Copies, Made->getParent()));
    Copy.Results.push_back(IsOlder ? Only : New);
    if (IsOlder)
      New->eraseFromParent();
  }
  return Copy;
}

void fork(BranchInst &Branch, const std::array<Blocks, 2> &Inside,
          BasicBlock &Join) {
  Arm Arms[] = {copyArm(Branch, 0, Inside[0], Join),
                copyArm(Branch, 1, Inside[1], Join)};
  BasicBlock *Head = Branch.getParent();
  Value *Condition = Branch.getCondition();
  NeutralBuilder B(Head);
  B.SetCurrentDebugLocation(Branch.getDebugLoc());
  for (BasicBlock *After : successors(Head))
    After->removePredecessor(Head, /*KeepOneInputPHIs=*/true);
  Branch.eraseFromParent();

  Value *RunsBoth = B.callRuntime(ForkOperation, Effect::Memory, B.getInt32Ty(),
                                  {B.CreateZExt(Condition, B.getInt32Ty())});
  for (unsigned Way : {0, 1}) {
    BasicBlock *Before = B.GetInsertBlock();
    BasicBlock *After =
        BasicBlock::Create(B.getContext(), "", Join.getParent());
    B.CreateCondBr(B.CreateOr(Way ? B.CreateNot(Condition) : Condition,
                              B.CreateIsNotNull(RunsBoth)),
                   Arms[Way].Entry, After)
        ->setMetadata(ForkedMetadata, MDNode::get(B.getContext(), {}));
    IRBuilder<>(Arms[Way].Exit).CreateBr(After);
    B.SetInsertPoint(After);
    for (Value *&Result : Arms[Way].Results)
      if (auto *Made = dyn_cast<PHINode>(Result);
          Made && Made->getParent() == Arms[Way].Exit) {
        PHINode *Phi = B.CreatePHI(Made->getType(), 2);
        Phi->addIncoming(Made, Arms[Way].Exit);
        Phi->addIncoming(Constant::getNullValue(Made->getType()), Before);
        Result = Phi;
      }
    B.callRuntime(Way ? "trace_merge" : "trace_second_arm", Effect::Memory,
                  B.getVoidTy(), {RunsBoth});
  }
  for (auto [Phi, First, Second] :
       zip_equal(Join.phis(), Arms[0].Results, Arms[1].Results))
    Phi.addIncoming(First == Second ? First
                                    : B.Insert(SelectInst::Create(
                                          Condition, First, Second)),
                    B.GetInsertBlock());
  B.CreateBr(&Join);
}

} // namespace

bool isForked(const Instruction &I) { return I.hasMetadata(ForkedMetadata); }

void forkBranches(Function &F) {
  EliminateUnreachableBlocks(F);
  // Inner branches come first, so that an arm has none left that is on data.
  SmallVector<WeakVH> Branches;
  for (BasicBlock *Block : post_order(&F))
    Branches.emplace_back(Block->getTerminator());
  Taint Data(F);
  for (Value *Last : Branches) {
    auto *Branch = dyn_cast_if_present<BranchInst>(Last);
    if (!Branch || !Data.reaches(*Branch) ||
        Branch->getSuccessor(0) == Branch->getSuccessor(1) ||
        F.getInstructionCount() > LargestFunction)
      continue;
    PostDominatorTree Tree(F);
    BasicBlock *Join = Tree.getNode(Branch->getParent())->getIDom()->getBlock();
    if (!Join)
      continue;
    std::array Inside = {blocksBetween(Branch->getSuccessor(0), Join),
                         blocksBetween(Branch->getSuccessor(1), Join)};
    if (!all_of(concat<BasicBlock *const>(Inside[0], Inside[1]),
                [&](BasicBlock *Block) {
                  return all_of(*Block, [&](const Instruction &I) {
                    return maySpeculate(I, Data);
                  });
                }))
      continue;
    fork(*Branch, Inside, *Join);
    EliminateUnreachableBlocks(F);
    Data = Taint(F);
  }
}

} // namespace gpuport

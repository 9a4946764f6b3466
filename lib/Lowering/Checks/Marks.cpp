#include "Lowering/Checks/Marks.h"

#include "Lowering/Common/MemoryAccess.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace llvm;

namespace gpuport {

Marks::Marks(Function &F, ArrayRef<Instruction *> Sources, Rules How)
    : F(F), How(How), None(ConstantInt::get(How.Type, 0)),
      Sources(from_range, Sources), Reached(from_range, Sources) {
  DominatorTree Above;
  PostDominatorTree Below;
  if (How.FollowsBranches) {
    Above.recalculate(F);
    Below.recalculate(F);
  }
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (User *U : Reached[Next]->users())
      if (!U->getType()->isVoidTy())
        Reached.insert(U);
      else if (How.FollowsBranches && isa<BranchInst, SwitchInst>(U))
        followBranch(*cast<Instruction>(U), Above, Below);
}

/// A branch decides what lies between it and the block where its ways join.
void Marks::followBranch(Instruction &Branch, const DominatorTree &Above,
                         const PostDominatorTree &Below) {
  BasicBlock *Fork = Branch.getParent();
  const DomTreeNode *Join = Below[Fork] ? Below[Fork]->getIDom() : nullptr;
  SmallSetVector<BasicBlock *, 8> Region;
  Region.insert(Fork);
  for (size_t Next = 0; Next < Region.size(); ++Next)
    for (BasicBlock *After : successors(Region[Next])) {
      Reached.insert_range(make_pointer_range(After->phis()));
      if ((!Join || After != Join->getBlock()) &&
          Above.properlyDominates(Fork, After) && Region.insert(After))
        Conditions[After].push_back(Branch.getOperand(0));
    }
}

ArrayRef<Value *> Marks::conditionsOf(BasicBlock *Block) const {
  auto Found = Conditions.find(Block);
  return Found == Conditions.end() ? ArrayRef<Value *>() : Found->second;
}

SmallVector<Value *> Marks::inputsOf(PHINode &Phi, unsigned Edge) const {
  BasicBlock *From = Phi.getIncomingBlock(Edge);
  SmallVector<Value *> Inputs(conditionsOf(From));
  Inputs.push_back(Phi.getIncomingValue(Edge));
  if (How.FollowsBranches && From->getTerminator()->getNumSuccessors() > 1)
    Inputs.push_back(From->getTerminator()->getOperand(0));
  return Inputs;
}

Value *Marks::of(Value *V) const { return Emitted.lookup_or(V, None); }

Value *Marks::combine(IRBuilderBase &B, Value *X, Value *Y) const {
  if (X == None || Y == None || X == Y)
    return X == None ? Y : X;
  return B.CreateBinaryIntrinsic(Intrinsic::umax, X, Y);
}

Value *Marks::of(IRBuilderBase &B, ArrayRef<Value *> Values) const {
  Value *Greatest = None;
  for (Value *V : Values)
    Greatest = combine(B, Greatest, of(V));
  return Greatest;
}

/// An operand does not count if the others settle the result.
Value *Marks::propagate(IRBuilderBase &B, Instruction &I) const {
  auto AllOperands = [&] { return of(B, to_vector(I.operand_values())); };
  if (I.getType()->isVectorTy())
    return AllOperands();
  if (auto *Select = dyn_cast<SelectInst>(&I)) {
    Value *Test = Select->getCondition();
    Value *Yes = Select->getTrueValue(), *No = Select->getFalseValue();
    Value *Chosen = B.CreateSelect(Test, of(Yes), of(No));
    if (of(Test) == None)
      return Chosen;
    Value *Same = B.CreateICmpEQ(bitsOf(B, Yes), bitsOf(B, No));
    return combine(B, Chosen, B.CreateSelect(Same, None, of(Test)));
  }
  if (!isa<BinaryOperator>(I))
    return AllOperands();

  unsigned Operation = I.getOpcode();
  bool IsLogicalOr =
      Operation == Instruction::Or && I.getType()->isIntegerTy(1);
  bool Absorbs =
      IsLogicalOr ||
      is_contained({Instruction::And, Instruction::Mul, Instruction::FMul},
                   Operation);
  bool Sums =
      How.ZeroIsNeutral && is_contained({Instruction::Add, Instruction::FAdd,
                                         Instruction::Or, Instruction::Xor},
                                        Operation);
  Value *All = AllOperands();
  if (!Absorbs && !Sums)
    return All;
  for (unsigned Side : {0, 1}) {
    // The clean operand absorbs the other, or the other adds nothing to it.
    Value *Clean = I.getOperand(Side);
    Value *Bits = bitsOf(B, Absorbs ? Clean : I.getOperand(1 - Side));
    Value *Settles =
        IsLogicalOr ? B.CreateIsNotNull(Bits) : B.CreateIsNull(Bits);
    All = B.CreateSelect(B.CreateAnd(Settles, B.CreateIsNull(of(Clean))), None,
                         All);
  }
  return All;
}

void Marks::emit(
    ArrayRef<Value *> Wanted,
    function_ref<Value *(IRBuilderBase &, Instruction &)> OfSource) {
  SetVector<Value *> Needed;
  auto Need = [&](auto &&Values) {
    for (Value *V : Values)
      if (mayBeMarked(V))
        Needed.insert(V);
  };
  Need(Wanted);
  for (size_t Next = 0; Next < Needed.size(); ++Next)
    if (auto *Phi = dyn_cast<PHINode>(Needed[Next]))
      for (unsigned Edge = 0; Edge < Phi->getNumIncomingValues(); ++Edge)
        Need(inputsOf(*Phi, Edge));
    else
      Need(cast<User>(Needed[Next])->operand_values());
  if (Needed.empty())
    return;

  // In this order, only a phi can come before one of its operands.
  SmallVector<Instruction *> InOrder;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      if (Needed.contains(&I))
        InOrder.push_back(&I);
  for (Instruction *I : InOrder) {
    IRBuilder<> B(isa<PHINode>(I) ? I : I->getNextNode());
    B.SetCurrentDebugLocation(I->getDebugLoc());
    Value *Mark = isa<PHINode>(I)       ? B.CreatePHI(How.Type, 2)
                  : Sources.contains(I) ? OfSource(B, *I)
                                        : propagate(B, *I);
    Emitted[I] = Mark;
  }
  for (Instruction *I : InOrder)
    if (auto *Phi = dyn_cast<PHINode>(I)) {
      auto *Mark = cast<PHINode>(of(Phi));
      for (auto [Edge, From] : enumerate(Phi->blocks())) {
        IRBuilder<> B(From->getTerminator());
        // A switch may come by several edges, which must agree.
        int Earlier = Mark->getBasicBlockIndex(From);
        Mark->addIncoming(Earlier >= 0 ? Mark->getIncomingValue(Earlier)
                                       : of(B, inputsOf(*Phi, Edge)),
                          From);
      }
    }
}

} // namespace gpuport

// x86 has no bfloat arithmetic, and what stands in for it differs by CPU.

#include "Lowering/Instructions/Arithmetic.h"
#include "Lowering/Instructions/Numerics.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gpuport {
namespace {

bool isBFloat(const Value *X) {
  return X->getType()->getScalarType()->isBFloatTy();
}

/// Moves bfloats as integers, where x86 would go through single precision.
Value *passBFloatAsInteger(Instruction &I) {
  Instruction *Copy = I.clone();
  Copy->mutateType(
      I.getType()->getWithNewType(Type::getInt16Ty(I.getContext())));
  auto *Phi = dyn_cast<PHINode>(Copy);
  for (Use &Operand : Copy->operands()) {
    NeutralBuilder B(Phi ? Phi->getIncomingBlock(Operand)->getTerminator()
                         : &I);
    if (!isBFloat(Operand))
      continue;
    // A block that leads to a phi twice must give it the same value.
    if (Phi)
      Phi->setIncomingValueForBlock(Phi->getIncomingBlock(Operand),
                                    asInteger(B, Operand));
    else
      Operand = asInteger(B, Operand);
  }
  Copy->insertBefore(I.getIterator());
  return NeutralBuilder(&**I.getInsertionPointAfterDef())
      .CreateBitCast(Copy, I.getType());
}

Value *promoteBFloat(Instruction &I) {
  if (!isBFloat(&I) && none_of(I.operands(), isBFloat))
    return nullptr;
  if (onlyMovesValue(I))
    return passBFloatAsInteger(I);
  NeutralBuilder B(&I);
  Type *Ty = I.getType()->getScalarType();
  if (isa<FPTruncInst, FPExtInst>(I))
    return convertFloat(B, I.getOperand(0), Ty);
  if (isa<SIToFPInst, UIToFPInst>(I))
    return integerToFloat(B, I.getOperand(0), isa<SIToFPInst>(I), Ty,
                          Rounding::Nearest);
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!isa<BinaryOperator, UnaryOperator, FCmpInst>(I) &&
      !(Call && isBFloat(Call) &&
        !Call->getCalledFunction()->isTargetIntrinsic()))
    return nullptr;
  SmallVector<Value *, 3> X(Call ? Call->args() : I.operands());
  for (Value *&Operand : X)
    if (isBFloat(Operand))
      Operand = convertFloat(B, Operand, B.getFloatTy());
  if (auto *Compare = dyn_cast<FCmpInst>(&I))
    return B.CreateFCmp(Compare->getPredicate(), X[0], X[1]);
  return convertFloat(
      B,
      Call ? B.CreateIntrinsic(X[0]->getType(), Call->getIntrinsicID(), X)
           : B.CreateNAryOp(I.getOpcode(), X),
      Ty);
}

/// Left in, a cast to bfloat and back invites the optimiser to use bfloats
/// again.
Value *skipBFloatCasts(Instruction &I) {
  Value *Source = nullptr;
  if (!match(&I, m_BitCast(m_BitCast(m_Value(Source)))) ||
      !isBFloat(I.getOperand(0)))
    return nullptr;
  return NeutralBuilder(&I).CreateBitCast(Source, I.getType());
}

Value *expandBFloatAtomic(Instruction &I) {
  auto *Atomic = dyn_cast<AtomicRMWInst>(&I);
  if (!Atomic || !Atomic->isFloatingPointOperation() || !isBFloat(Atomic))
    return nullptr;
  BasicBlock *Before = I.getParent(), *Loop = Before->splitBasicBlock(&I);
  BasicBlock *After = Loop->splitBasicBlock(&I);
  NeutralBuilder B(Loop->getTerminator());
  Type *Bits = B.getIntNTy(I.getType()->getPrimitiveSizeInBits());
  PHINode *Guess = B.CreatePHI(Bits, 2);
  Value *Old = B.CreateBitCast(Guess, I.getType());
  Value *New = buildAtomicRMWValue(Atomic->getOperation(), B, Old,
                                   Atomic->getValOperand());
  Value *Swap = B.CreateAtomicCmpXchg(
      Atomic->getPointerOperand(), Guess, B.CreateBitCast(New, Bits),
      Atomic->getAlign(), Atomic->getOrdering(), AtomicOrdering::Monotonic,
      Atomic->getSyncScopeID());
  Guess->addIncoming(Constant::getNullValue(Bits), Before);
  Guess->addIncoming(B.CreateExtractValue(Swap, 0), Loop);
  B.CreateCondBr(B.CreateExtractValue(Swap, 1), After, Loop);
  Loop->back().eraseFromParent();
  return Old;
}

} // namespace

void expandBFloatAtomics(Function &F) { rewriteEach(F, expandBFloatAtomic); }

void promoteBFloats(Function &F) {
  rewriteEach(F, promoteBFloat);
  rewriteEach(F, skipBFloatCasts);
}

} // namespace gpuport

// Where LLVM leaves a result undefined, or up to the target, this writes out
// what the GPU gives.

#include "Lowering/Instructions/Arithmetic.h"

#include "Lowering/Instructions/Calls.h"
#include "Lowering/Instructions/Instructions.h"
#include "Lowering/Instructions/Numerics.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

#include <numbers>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gpuport {
namespace {

/// Whether \p I only hands on, or changes the sign of, one of its operands.
bool passesValueOn(const Instruction &I) {
  return onlyMovesValue(I) || isa<UnaryOperator>(I) ||
         match(&I, m_FAbs(m_Value()));
}

/// Whether \p I computes a float of at most 32 bits that may be a new NaN.
bool isNarrowArithmetic(const Instruction &I) {
  if (!I.getType()->isFPOrFPVectorTy() ||
      I.getType()->getScalarSizeInBits() > 32)
    return false;
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return isTriviallyVectorizable(Call->getIntrinsicID()) &&
           Call->getIntrinsicID() != Intrinsic::copysign && !passesValueOn(I);
  // A double's NaN keeps its sign and payload when it is narrowed.
  return isa<BinaryOperator, FPTruncInst, FPExtInst>(I) &&
         I.getOperand(0)->getType()->getScalarSizeInBits() <= 32;
}

/// A GPU's arithmetic gives one positive NaN, where x86's gives a negative one
/// that prints as "-nan". Mending it only where the bits can be seen, such as
/// at a store, keeps it out of inner loops.
void pinNaNs(Function &F, const Target &Gpu) {
  SetVector<Instruction *> Computed;
  for (Instruction &I : instructions(F))
    if (isNarrowArithmetic(I))
      Computed.insert(&I);
  SmallVector<Use *> Seen;
  for (size_t N = 0; N < Computed.size(); ++N)
    for (Use &U : Computed[N]->uses()) {
      auto *User = cast<Instruction>(U.getUser());
      if (passesValueOn(*User))
        Computed.insert(User);
      else if (!isNarrowArithmetic(*User) &&
               !isa<FCmpInst, FPToSIInst, FPToUIInst>(User))
        Seen.push_back(&U);
    }
  for (Use *U : Seen) {
    NeutralBuilder B(cast<Instruction>(U->getUser()));
    Value *X = U->get();
    APInt Payload = APInt::getAllOnes(X->getType()->getScalarSizeInBits());
    Value *NaN = ConstantFP::getQNaN(
        X->getType(), false, Gpu.Lang == Language::Cuda ? &Payload : nullptr);
    U->set(B.CreateSelect(isNaN(B, X), NaN, X));
  }
}

/// Once pinNaNs has run, it has nothing left to do.
Value *dropCanonicalize(Instruction &I) {
  return match(&I, m_FCanonicalize(m_Value())) ? I.getOperand(0) : nullptr;
}

KnownBits knownBits(Value *X, const Instruction &At) {
  return computeKnownBits(X, At.getDataLayout());
}

/// NVIDIA clamps the amount to the width. AMD takes its low bits.
Value *pinShift(NeutralBuilder &B, BinaryOperator &Shift, const Target &Gpu) {
  Value *X = Shift.getOperand(0), *Amount = Shift.getOperand(1);
  unsigned Width = X->getType()->getScalarSizeInBits();
  if (!isPowerOf2_32(Width) ||
      knownBits(Amount, Shift).getMaxValue().ult(Width))
    return nullptr;
  Value *Wrapped =
      B.CreateBinOp(Shift.getOpcode(), X, B.CreateAnd(Amount, Width - 1));
  if (Gpu.Lang == Language::Hip)
    return Wrapped;
  Value *Exhausted = Shift.getOpcode() == Instruction::AShr
                         ? B.CreateAShr(X, Width - 1)
                         : Constant::getNullValue(X->getType());
  return B.CreateSelect(
      B.CreateICmpULT(Amount, ConstantInt::get(X->getType(), Width)), Wrapped,
      Exhausted);
}

/// GPUs divide in software, which neither traps on zero nor on overflow.
Value *pinDivision(NeutralBuilder &B, BinaryOperator &Divide,
                   const Target &Gpu) {
  Instruction::BinaryOps Opcode = Divide.getOpcode();
  bool Signed = Opcode == Instruction::SDiv || Opcode == Instruction::SRem;
  bool Remainder = Opcode == Instruction::SRem || Opcode == Instruction::URem;
  Value *X = Divide.getOperand(0), *Y = Divide.getOperand(1);
  KnownBits Divisor = knownBits(Y, Divide);
  bool MayOverflow = Signed && Divisor.Zero.isZero();
  if (Divisor.isNonZero() && !MayOverflow)
    return nullptr;

  Type *Ty = X->getType();
  Value *AllOnes = Constant::getAllOnesValue(Ty);
  Value *ByZero = B.CreateIsNull(Y);
  Value *Negates = MayOverflow ? B.CreateICmpEQ(Y, AllOnes)
                               : Constant::getNullValue(ByZero->getType());
  // The divisor that is used depends on Y alone, so it is uniform if Y is.
  Value *Safe =
      B.CreateSelect(B.CreateOr(ByZero, Negates), ConstantInt::get(Ty, 1), Y);
  Value *Result = B.CreateBinOp(Opcode, X, B.CreateFreeze(Safe));
  if (MayOverflow && !Remainder)
    Result = B.CreateSelect(Negates, B.CreateNeg(X), Result);
  return B.CreateSelect(
      ByZero, Remainder && Gpu.Lang == Language::Hip ? X : AllOnes, Result);
}

/// A cast to a type narrower than int goes through 32 bits.
Value *pinFloatToInteger(NeutralBuilder &B, CastInst &Cast, const Target &Gpu) {
  Type *Ty = Cast.getType();
  Type *Through = B.getIntNTy(std::max(32u, Ty->getScalarSizeInBits()));
  return B.CreateTrunc(floatToInteger(B, Cast.getOperand(0), Through,
                                      isa<FPToSIInst>(Cast), Gpu),
                       Ty);
}

/// An intrinsic that x86 would leave to libm: Outer * Function(Inner * x).
struct Transcendental {
  Intrinsic::ID Id;
  Approximation Function;
  double Inner = 1, Outer = 1;
};

constexpr Transcendental Transcendentals[] = {
    {Intrinsic::exp2, approximateExp2},
    {Intrinsic::exp, approximateExp2, std::numbers::log2e},
    {Intrinsic::exp10, approximateExp2, std::numbers::ln10 / std::numbers::ln2},
    {Intrinsic::log2, approximateLog2},
    {Intrinsic::log, approximateLog2, 1, std::numbers::ln2},
    {Intrinsic::log10, approximateLog2, 1,
     std::numbers::ln2 / std::numbers::ln10},
    {Intrinsic::sin, approximateSin, std::numbers::inv_pi / 2},
    {Intrinsic::cos, approximateCos, std::numbers::inv_pi / 2},
    {Intrinsic::tanh, approximateTanh},
};

Value *pinTranscendental(NeutralBuilder &B, IntrinsicInst &Call) {
  Intrinsic::ID Id = Call.getIntrinsicID();
  const auto *Entry =
      std::ranges::find(Transcendentals, Id, &Transcendental::Id);
  Type *Ty = Call.getType()->getScalarType();
  if (Entry != std::end(Transcendentals) && !Ty->isDoubleTy()) {
    auto Scale = [&](Value *X, double By) {
      return B.CreateFMul(X, ConstantFP::get(X->getType(), By));
    };
    Value *X = convertFloat(B, Call.getArgOperand(0), B.getDoubleTy());
    X = Entry->Function(B, Scale(X, Entry->Inner));
    return convertFloat(B, Scale(X, Entry->Outer), Ty);
  }
  // No GPU has these, and the host's libm must not answer for it.
  if (Entry != std::end(Transcendentals) ||
      is_contained({Intrinsic::pow, Intrinsic::tan, Intrinsic::asin,
                    Intrinsic::acos, Intrinsic::atan, Intrinsic::atan2,
                    Intrinsic::sinh, Intrinsic::cosh, Intrinsic::sincos},
                   Id))
    return unsupportedCall(B, Call, Call.getCalledFunction()->getName());
  return nullptr;
}

Value *pinIntrinsic(NeutralBuilder &B, IntrinsicInst &Call) {
  SmallVector<Value *, 3> X(Call.args());
  switch (Call.getIntrinsicID()) {
  case Intrinsic::fma:
  case Intrinsic::fmuladd:
    return roundedArithmetic(B, FloatOperation::Fma, X, Rounding::Nearest);

  // The sign changes no number. It keeps x86's code generator from dropping the
  // choice of NaN that follows.
  case Intrinsic::sqrt:
    return Call.getType()->getScalarSizeInBits() > 32
               ? nullptr
               : B.CreateCopySign(B.CreateUnaryIntrinsic(Intrinsic::sqrt, X[0]),
                                  X[0]);
  // GPUs put -0 below +0.
  case Intrinsic::minnum:
    return B.CreateMinimumNum(X[0], X[1]);
  case Intrinsic::maxnum:
    return B.CreateMaximumNum(X[0], X[1]);
  // GPUs count all the bits of a zero.
  case Intrinsic::ctlz:
  case Intrinsic::cttz:
    return B.CreateBinaryIntrinsic(Call.getIntrinsicID(), X[0], B.getFalse());
  default:
    return pinTranscendental(B, Call);
  }
}

Value *pinInstruction(Instruction &I, const Target &Gpu) {
  NeutralBuilder B(&I);
  if (I.isShift())
    return pinShift(B, cast<BinaryOperator>(I), Gpu);
  if (I.isIntDivRem())
    return pinDivision(B, cast<BinaryOperator>(I), Gpu);
  if (isa<FPToSIInst, FPToUIInst>(I))
    return pinFloatToInteger(B, cast<CastInst>(I), Gpu);
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return pinIntrinsic(B, *Call);
  return nullptr;
}

void dropFastMath(Function &F) {
  for (StringRef Name : {"unsafe-fp-math", "no-nans-fp-math", "no-infs-fp-math",
                         "no-signed-zeros-fp-math", "approx-func-fp-math",
                         "denormal-fp-math", "denormal-fp-math-f32"})
    F.removeFnAttr(Name);
  for (Instruction &I : instructions(F))
    if (isa<FPMathOperator>(I))
      I.copyFastMathFlags(FastMathFlags());
}

} // namespace

void rewriteEach(Function &F, function_ref<Value *(Instruction &)> Rewrite) {
  for (Instruction *I : to_vector(make_pointer_range(instructions(F))))
    if (Value *New = Rewrite(*I)) {
      I->replaceAllUsesWith(New);
      I->eraseFromParent();
    }
}

bool onlyMovesValue(const Instruction &I) {
  return isa<PHINode, SelectInst, FreezeInst, InsertElementInst,
             ExtractElementInst, ShuffleVectorInst>(I);
}

void pinArithmetic(Module &M, const Target &Gpu, const Target &FloatModel) {
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    fuseMultiplyAdds(F, FloatModel);
    dropFastMath(F);
    expandBFloatAtomics(F);
    pinNaNs(F, FloatModel);
    rewriteEach(F, [&](Instruction &I) { return pinInstruction(I, Gpu); });
    rewriteEach(F, dropCanonicalize);
    promoteBFloats(F);
  }
}

} // namespace gpuport

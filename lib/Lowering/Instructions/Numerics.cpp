#include "Lowering/Instructions/Numerics.h"

#include "llvm/IR/Module.h"

#include <cmath>

using namespace llvm;

namespace gpuport {
namespace {

Type *shapedLike(Value *X, Type *Element) {
  return X->getType()->getWithNewType(Element);
}

/// Where \p When holds, the neighbour of \p X further from zero or nearer.
Value *step(NeutralBuilder &B, Value *X, Value *When, Value *Outward) {
  Value *Bits = asInteger(B, X);
  Type *Ty = Bits->getType();
  Value *Delta = B.CreateSelect(Outward, ConstantInt::get(Ty, 1),
                                Constant::getAllOnesValue(Ty));
  return B.CreateBitCast(B.CreateSelect(When, B.CreateAdd(Bits, Delta), Bits),
                         X->getType());
}

/// X + Y with its last bit set if inexact. Rounding that to a narrower type
/// gives what rounding the exact sum would.
Value *sumRoundedToOdd(NeutralBuilder &B, Value *X, Value *Y) {
  Value *Sum = B.CreateFAdd(X, Y);
  Value *PartOfY = B.CreateFSub(Sum, X);
  Value *LostOfX = B.CreateFSub(X, B.CreateFSub(Sum, PartOfY));
  Value *Error = B.CreateFAdd(LostOfX, B.CreateFSub(Y, PartOfY));
  Value *Bits = asInteger(B, Sum);
  Value *Even = B.CreateIsNull(B.CreateAnd(Bits, 1));
  Value *Inexact = B.CreateFCmpONE(Error, ConstantFP::getZero(X->getType()));
  Value *Outward = B.CreateIsNotNeg(B.CreateXor(Bits, asInteger(B, Error)));
  return step(B, Sum, B.CreateAnd(Inexact, Even), Outward);
}

// x86 converts bfloat through a library, or by instructions that drop
// subnormals, so both directions are spelt out.
Value *widen(NeutralBuilder &B, Value *X, Type *To) {
  if (X->getType()->getScalarType()->isBFloatTy()) {
    Value *Bits = B.CreateZExt(asInteger(B, X), shapedLike(X, B.getInt32Ty()));
    X = B.CreateBitCast(B.CreateShl(Bits, 16), shapedLike(X, B.getFloatTy()));
  }
  return B.CreateFPExt(X, shapedLike(X, To));
}

/// \p Bits shifted right by \p Count, rounding ties to even.
Value *dropBitsToNearest(NeutralBuilder &B, Value *Bits, unsigned Count) {
  Value *Odd = B.CreateAnd(B.CreateLShr(Bits, Count), 1);
  Value *BelowHalf =
      ConstantInt::get(Bits->getType(), (uint64_t{1} << (Count - 1)) - 1);
  return B.CreateLShr(B.CreateAdd(Bits, B.CreateAdd(Odd, BelowHalf)), Count);
}

Value *floatToBFloat(NeutralBuilder &B, Value *X) {
  Value *Rounded = dropBitsToNearest(B, asInteger(B, X), 16);
  Type *Ty = Rounded->getType();
  Rounded = B.CreateSelect(isNaN(B, X), ConstantInt::get(Ty, 0x7fff), Rounded);
  return B.CreateBitCast(B.CreateTrunc(Rounded, shapedLike(X, B.getInt16Ty())),
                         shapedLike(X, B.getBFloatTy()));
}

Value *narrowToNearest(NeutralBuilder &B, Value *X, Type *To) {
  if (X->getType()->getScalarType()->isDoubleTy() && !To->isFloatTy()) {
    Value *Cut = convertFloat(B, X, B.getFloatTy(), Rounding::TowardZero);
    Value *Inexact = B.CreateFCmpONE(widen(B, Cut, B.getDoubleTy()), X);
    Value *Bits = asInteger(B, Cut);
    X = B.CreateBitCast(
        B.CreateOr(Bits, B.CreateZExt(Inexact, Bits->getType())),
        Cut->getType());
  }
  return To->isBFloatTy() ? floatToBFloat(B, X)
                          : B.CreateFPTrunc(X, shapedLike(X, To));
}

Value *nearestArithmetic(NeutralBuilder &B, FloatOperation Operation,
                         ArrayRef<Value *> X) {
  switch (Operation) {
  case FloatOperation::Add:
    return B.CreateFAdd(X[0], X[1]);
  case FloatOperation::Multiply:
    return B.CreateFMul(X[0], X[1]);
  case FloatOperation::Fma:
    return B.CreateFMA(X[0], X[1], X[2]);
  case FloatOperation::Divide:
    return B.CreateFDiv(X[0], X[1]);
  case FloatOperation::Sqrt:
    return B.CreateUnaryIntrinsic(Intrinsic::sqrt, X[0]);
  }
  llvm_unreachable("unknown operation");
}

/// For types narrower than double. There a product is exact, and an inexact
/// quotient or root is never close enough to pass for an exact one.
Value *arithmeticInDouble(NeutralBuilder &B, FloatOperation Operation,
                          ArrayRef<Value *> Operands, Rounding Mode) {
  SmallVector<Value *, 3> X;
  for (Value *Operand : Operands)
    X.push_back(widen(B, Operand, B.getDoubleTy()));
  if (Operation == FloatOperation::Fma)
    X = {B.CreateFMul(X[0], X[1]), X[2]};
  else if (Operation != FloatOperation::Add)
    return nearestArithmetic(B, Operation, X);
  if (Mode != Rounding::Down)
    return sumRoundedToOdd(B, X[0], X[1]);
  // Rounding down, x - x is -0. The sign flips as a bit, because the optimiser
  // may move a negation into the sum.
  Value *Negated = sumRoundedToOdd(B, B.CreateFNeg(X[0]), B.CreateFNeg(X[1]));
  return B.CreateBitCast(B.CreateXor(asInteger(B, Negated), uint64_t{1} << 63),
                         Negated->getType());
}

} // namespace

Value *asInteger(NeutralBuilder &B, Value *X) {
  return B.CreateBitCast(
      X, shapedLike(X, B.getIntNTy(X->getType()->getScalarSizeInBits())));
}

Value *reinterpret(NeutralBuilder &B, Value *X, Type *To, bool Signed) {
  if (X->getType() == To)
    return X;
  if (X->getType()->isPointerTy() && To->isPointerTy())
    return B.CreateAddrSpaceCast(X, To);
  auto IntegerFor = [&](Type *Ty) {
    return B.getIntNTy(B.module().getDataLayout().getTypeSizeInBits(Ty));
  };
  X = B.CreateBitOrPointerCast(X, IntegerFor(X->getType()));
  return B.CreateBitOrPointerCast(B.CreateIntCast(X, IntegerFor(To), Signed),
                                  To);
}

Value *asComputed(NeutralBuilder &B, Value *X) {
  return B.CreateUnaryIntrinsic(Intrinsic::canonicalize, X);
}

Value *magnitude(NeutralBuilder &B, Value *X) {
  return B.CreateUnaryIntrinsic(Intrinsic::fabs, X);
}

Value *isNaN(NeutralBuilder &B, Value *X) { return B.CreateFCmpUNO(X, X); }

Value *flushSubnormal(NeutralBuilder &B, Value *X) {
  Type *Ty = X->getType();
  Value *Smallest = ConstantFP::get(
      Ty,
      APFloat::getSmallestNormalized(Ty->getScalarType()->getFltSemantics()));
  Value *Tiny = B.CreateFCmpOLT(magnitude(B, X), Smallest);
  return B.CreateSelect(Tiny, B.CreateCopySign(ConstantFP::getZero(Ty), X), X);
}

Value *roundToIntegral(NeutralBuilder &B, Value *X, Rounding Mode) {
  constexpr Intrinsic::ID ByMode[] = {Intrinsic::roundeven, Intrinsic::trunc,
                                      Intrinsic::floor, Intrinsic::ceil};
  return B.CreateUnaryIntrinsic(ByMode[unsigned(Mode)], X);
}

Value *convertFloat(NeutralBuilder &B, Value *X, Type *To, Rounding Mode) {
  Type *From = X->getType()->getScalarType();
  if (From == To)
    return X;
  if (From->getScalarSizeInBits() < To->getScalarSizeInBits())
    return widen(B, X, To);
  if (From->is16bitFPTy())
    return convertFloat(B, widen(B, X, B.getFloatTy()), To, Mode);

  Value *Nearest = narrowToNearest(B, X, To);
  if (Mode == Rounding::Nearest)
    return Nearest;
  Value *Back = widen(B, Nearest, From);
  Value *Negative = B.CreateIsNeg(asInteger(B, Nearest));
  if (Mode == Rounding::Down)
    return step(B, Nearest, B.CreateFCmpOGT(Back, X), Negative);
  if (Mode == Rounding::Up)
    return step(B, Nearest, B.CreateFCmpOLT(Back, X), B.CreateNot(Negative));
  Value *Size = magnitude(B, X);
  return step(B, Nearest, B.CreateFCmpOGT(magnitude(B, Back), Size),
              Constant::getNullValue(Negative->getType()));
}

Value *integerToFloat(NeutralBuilder &B, Value *X, bool Signed, Type *To,
                      Rounding Mode) {
  auto Convert = [&](Value *Integer, Type *Element) {
    return B.CreateCast(Signed ? Instruction::SIToFP : Instruction::UIToFP,
                        Integer, shapedLike(X, Element));
  };
  if (Mode == Rounding::Nearest && !To->is16bitFPTy())
    return Convert(X, To);
  if (X->getType()->getScalarSizeInBits() <= 32)
    return convertFloat(B, Convert(X, B.getDoubleTy()), To, Mode);
  Value *LowBits = B.CreateAnd(X, 0xffffffff);
  Value *High = Convert(B.CreateXor(X, LowBits), B.getDoubleTy());
  Value *Low = Convert(LowBits, B.getDoubleTy());
  if (To->isDoubleTy())
    return roundedArithmetic(B, FloatOperation::Add, {High, Low}, Mode);
  return convertFloat(B, sumRoundedToOdd(B, High, Low), To, Mode);
}

Value *floatToInteger(NeutralBuilder &B, Value *X, Type *To, bool Signed,
                      const Target &Gpu) {
  if (X->getType()->getScalarType()->is16bitFPTy())
    X = widen(B, X, B.getFloatTy());
  Type *Ty = shapedLike(X, To);
  unsigned Width = To->getIntegerBitWidth();
  bool NaNSetsTopBit =
      Gpu.Lang == Language::Cuda &&
      (Width == 64 || X->getType()->getScalarType()->isDoubleTy());
  APInt Top = APInt::getSignMask(Width), Zero = APInt::getZero(Width);

  // Selects vectorise on x86, where llvm.fptosi.sat does not.
  Value *Limit = ConstantFP::get(X->getType(), std::ldexp(1, Width - Signed));
  Value *Floor =
      Signed ? B.CreateFNeg(Limit) : ConstantFP::getZero(X->getType());
  Value *Result = Signed ? B.CreateFPToSI(X, Ty) : B.CreateFPToUI(X, Ty);
  auto Override = [&](Value *When, const APInt &With) {
    Result = B.CreateSelect(When, ConstantInt::get(Ty, With), Result);
  };
  Override(B.CreateFCmpOLE(X, Floor), Signed ? Top : Zero);
  Override(B.CreateFCmpOGE(X, Limit), Signed ? ~Top : ~Zero);
  Override(isNaN(B, X), NaNSetsTopBit ? Top : Zero);
  return Result;
}

Value *roundedArithmetic(NeutralBuilder &B, FloatOperation Operation,
                         ArrayRef<Value *> Operands, Rounding Mode) {
  Type *Ty = Operands[0]->getType()->getScalarType();
  bool NarrowFma = Operation == FloatOperation::Fma && Ty->is16bitFPTy();
  if (Mode == Rounding::Nearest && !NarrowFma)
    return nearestArithmetic(B, Operation, Operands);
  if (!Ty->isDoubleTy())
    return asComputed(
        B, convertFloat(B, arithmeticInDouble(B, Operation, Operands, Mode), Ty,
                        Mode));
  SmallVector<Value *, 5> Arguments = {B.getInt32(unsigned(Operation)),
                                       B.getInt32(unsigned(Mode))};
  append_range(Arguments, Operands);
  Arguments.resize(5, ConstantFP::getZero(Ty));
  return B.callRuntime("rounded_arithmetic", Effect::Pure, Ty, Arguments);
}

// Scaled so that their exponents' biases agree, a double and a byte float have
// the same bits, subnormals included.
Value *encodeByteFloat(NeutralBuilder &B, Value *X, ByteFloat Format) {
  unsigned Dropped = 52 - Format.FractionBits;
  Value *Size = widen(B, magnitude(B, X), B.getDoubleTy());
  Value *Bits = asInteger(
      B,
      B.CreateFMul(Size, ConstantFP::get(Size->getType(),
                                         std::ldexp(1, Format.Bias - 1023))));
  return B.CreateTrunc(dropBitsToNearest(B, Bits, Dropped), B.getInt32Ty());
}

Value *decodeByteFloat(NeutralBuilder &B, Value *Bits, ByteFloat Format) {
  Bits = B.CreateZExt(Bits, B.getInt64Ty());
  Value *Sign = B.CreateShl(B.CreateAnd(Bits, 0x80), 56);
  Bits = B.CreateOr(
      Sign, B.CreateShl(B.CreateAnd(Bits, 0x7f), 52 - Format.FractionBits));
  Value *X = B.CreateFMul(
      B.CreateBitCast(Bits, B.getDoubleTy()),
      ConstantFP::get(B.getDoubleTy(), std::ldexp(1, 1023 - Format.Bias)));
  return B.CreateFPTrunc(X, B.getFloatTy());
}

} // namespace gpuport

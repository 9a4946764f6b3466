// PTX's moves, conversions, comparisons and selections, which take any type.

#include "Lowering/Instructions/Calls.h"
#include "Lowering/Instructions/Ptx.h"

using namespace llvm;

namespace gpuport {
namespace {

constexpr ByteFloat E4M3 = {3, 7}, E5M2 = {2, 15};

Value *emitMove(NeutralBuilder &B, PtxInstruction &I) {
  PtxType Ty = I.takeType();
  ArrayRef<Value *> Parts = I.operand(0).Parts;
  if (Parts.size() == 1 && Parts[0]->getType()->isPointerTy())
    return Parts[0];
  if (Parts.size() <= 1)
    return I.source(0, Ty);
  if (!Ty.Ir->isIntegerTy() || Ty.width() % Parts.size())
    return I.reject();
  unsigned Each = Ty.width() / Parts.size();
  Value *Packed = Constant::getNullValue(Ty.Ir);
  for (auto [N, Part] :
       enumerate(I.elements(0, B.getIntNTy(Each), Parts.size())))
    Packed =
        B.CreateOr(B.CreateShl(B.CreateZExt(Part, Ty.Ir), N * Each), Packed);
  return Packed;
}

Value *integerToInteger(NeutralBuilder &B, PtxInstruction &I, PtxType To,
                        PtxType From) {
  Value *X = I.source(0, From);
  if (I.take("sat")) {
    Type *Roomy = B.getIntNTy(2 * std::max(To.width(), From.width()));
    X = clampToWidth(B, B.CreateIntCast(X, Roomy, From.Signed), To.width(),
                     To.Signed);
  }
  return B.CreateIntCast(X, To.Ir, From.Signed);
}

/// \p X, with an infinity replaced by the largest finite number of its sign.
Value *limitToFinite(NeutralBuilder &B, Value *X) {
  Value *Bits = asInteger(B, X);
  Value *Infinite =
      B.CreateFCmpOEQ(magnitude(B, X), ConstantFP::getInfinity(X->getType()));
  return B.CreateBitCast(
      B.CreateSub(Bits, B.CreateZExt(Infinite, Bits->getType())), X->getType());
}

/// cvt.f16x2.f32 takes the upper element first.
Value *floatSource(NeutralBuilder &B, PtxInstruction &I, PtxType To,
                   PtxType From) {
  if (!To.Ir->isVectorTy() || From.Ir->isVectorTy())
    return I.source(0, From);
  Value *Pair = B.CreateVectorSplat(2, I.source(1, From));
  return B.CreateInsertElement(Pair, I.source(0, From), 1);
}

/// Only a double's NaN keeps its sign.
Value *floatToFloat(NeutralBuilder &B, Value *X, Type *To, Rounding Mode) {
  Value *Result = convertFloat(B, X, To, Mode);
  if (X->getType() == To)
    return asComputed(B, Result);
  if (!X->getType()->isDoubleTy() || !To->is16bitFPTy())
    return Result;
  Value *Sign = B.CreateAnd(
      B.CreateTrunc(B.CreateLShr(asInteger(B, X), 48), B.getInt16Ty()), 0x8000);
  Value *NaN = B.CreateOr(Sign, asInteger(B, ConstantFP::getQNaN(To)));
  return B.CreateBitCast(B.CreateSelect(isNaN(B, X), NaN, asInteger(B, Result)),
                         To);
}

/// TensorFloat-32 is a float whose last 13 bits are zero.
Value *emitToTensorFloat(NeutralBuilder &B, PtxInstruction &I) {
  constexpr unsigned Dropped = 13, Half = 1 << (Dropped - 1);
  I.takeOne({"f32"});
  Value *X = I.source(0, B.getFloatTy());
  if (I.take("relu"))
    X = rectifyFloat(B, X);
  Value *Bits = asInteger(B, X);
  Value *Odd = B.CreateAnd(B.CreateLShr(Bits, Dropped), 1);
  Value *Biases[] = {B.getInt32(Half), B.CreateAdd(Odd, B.getInt32(Half - 1)),
                     B.getInt32(0)};
  unsigned Mode = I.takeOne({"rna", "rn", "rz"});
  Value *Rounded = B.CreateAdd(Bits, Biases[Mode]);
  Value *NaN = Mode == 0 ? Bits : B.getInt32(INT32_MAX);
  return B.CreateAnd(B.CreateSelect(isNaN(B, X), NaN, Rounded), ~0u << Dropped);
}

/// e5m2 is the upper byte of a half. e4m3 has no infinity, and only one NaN.
Value *fromByteFloats(NeutralBuilder &B, PtxInstruction &I, bool IsE5M2) {
  auto *Halves = FixedVectorType::get(B.getHalfTy(), 2);
  Value *Pair = PoisonValue::get(Halves);
  for (unsigned N : {0, 1}) {
    Value *Byte = B.CreateAnd(B.CreateLShr(I.word(0), 8 * N), 0xff);
    Value *X =
        IsE5M2 ? reinterpret(B, B.CreateShl(Byte, 8), B.getHalfTy())
               : convertFloat(B, decodeByteFloat(B, Byte, E4M3), B.getHalfTy());
    Value *NaN = B.CreateICmpUGT(B.CreateAnd(Byte, 0x7f),
                                 B.getInt32(IsE5M2 ? 0x7c : 0x7e));
    X = B.CreateSelect(NaN, reinterpret(B, B.getInt16(0x7fff), B.getHalfTy()),
                       X);
    Pair = B.CreateInsertElement(Pair, X, N);
  }
  return I.take("relu") ? rectifyFloat(B, Pair) : Pair;
}

Value *toByteFloats(NeutralBuilder &B, PtxInstruction &I, bool IsE5M2) {
  PtxType From = I.takeFloat();
  Value *Pair =
      floatSource(B, I, {FixedVectorType::get(B.getFloatTy(), 2)}, From);
  Pair = convertFloat(B, Pair, B.getFloatTy());
  if (I.take("relu"))
    Pair = rectifyFloat(B, Pair);
  Value *Packed = B.getInt32(0);
  for (unsigned N : {0, 1}) {
    Value *X = B.CreateExtractElement(Pair, N);
    Value *Byte = B.CreateBinaryIntrinsic(
        Intrinsic::umin, encodeByteFloat(B, X, IsE5M2 ? E5M2 : E4M3),
        B.getInt32(IsE5M2 ? 0x7b : 0x7e));
    Byte =
        B.CreateOr(Byte, B.CreateAnd(B.CreateLShr(asInteger(B, X), 24), 0x80));
    Byte = B.CreateSelect(isNaN(B, X), B.getInt32(0x7f), Byte);
    Packed = B.CreateOr(B.CreateShl(Byte, 8 * N), Packed);
  }
  return Packed;
}

Value *emitConvert(NeutralBuilder &B, PtxInstruction &I) {
  if (std::optional<unsigned> IsE5M2 = I.takeAny({"e4m3x2", "e5m2x2"})) {
    I.takeOne({"rn"});
    if (I.take("satfinite"))
      return toByteFloats(B, I, *IsE5M2);
    I.takeOne({"f16x2"});
    return fromByteFloats(B, I, *IsE5M2);
  }
  if (I.take("tf32"))
    return emitToTensorFloat(B, I);
  PtxType To = I.takeType(), From = I.takeType();
  I.SignedResult = To.Signed;
  if (From.Ir->isVectorTy() ||
      (To.Ir->isVectorTy() && !(To.isFloat() && From.isFloat())))
    return I.reject();
  if (!To.isFloat() && !From.isFloat())
    return integerToInteger(B, I, To, From);

  bool Flushes = I.take("ftz");
  auto Flush = [&](Value *X) {
    return Flushes && X->getType()->getScalarType()->isFloatTy()
               ? flushSubnormal(B, X)
               : X;
  };
  Value *X = Flush(floatSource(B, I, To, From));
  std::optional<unsigned> ToIntegral = I.takeAny({"rni", "rzi", "rmi", "rpi"});
  if (ToIntegral && !From.isFloat())
    return I.reject();
  // The conversion to an integer truncates by itself.
  if (ToIntegral &&
      (To.isFloat() || Rounding(*ToIntegral) != Rounding::TowardZero))
    X = roundToIntegral(B, X, Rounding(*ToIntegral));
  bool Saturates = I.take("sat");
  if (!To.isFloat())
    return floatToInteger(B, X, To.Ir, To.Signed, I.Context.Gpu);

  Rounding Mode = I.takeRounding().value_or(Rounding::Nearest);
  Type *Element = To.Ir->getScalarType();
  X = Flush(From.isFloat() ? floatToFloat(B, X, Element, Mode)
                           : integerToFloat(B, X, From.Signed, Element, Mode));
  if (I.take("relu"))
    X = rectifyFloat(B, X);
  if (I.take("satfinite"))
    X = limitToFinite(B, X);
  return Saturates ? saturateFloat(B, X) : X;
}

/// The comparison of set and setp, before it is combined with a predicate.
Value *compareSources(NeutralBuilder &B, PtxInstruction &I, PtxType Ty) {
  Value *X = I.source(0, Ty), *Y = I.source(1, Ty);
  if (Ty.isFloat() && I.take("ftz")) {
    X = flushSubnormal(B, X);
    Y = flushSubnormal(B, Y);
  }
  return emitComparison(B, I, Ty, X, Y);
}

/// Each of \p Outcomes, combined with the third source if the instruction says.
void combine(NeutralBuilder &B, PtxInstruction &I,
             MutableArrayRef<Value *> Outcomes) {
  constexpr Instruction::BinaryOps Opcodes[] = {
      Instruction::And, Instruction::Or, Instruction::Xor};
  if (std::optional<unsigned> How = I.takeAny({"and", "or", "xor"}))
    for (Value *&Outcome : Outcomes) {
      Value *Other = I.predicate(2);
      if (Outcome->getType()->isVectorTy())
        Other = B.CreateVectorSplat(2, Other);
      Outcome = B.CreateBinOp(Opcodes[*How], Outcome, Other);
    }
}

Value *emitSetPredicate(NeutralBuilder &B, PtxInstruction &I) {
  Value *Outcome = compareSources(B, I, I.takeType());
  SmallVector<Value *, 2> Both;
  if (Outcome->getType()->isVectorTy())
    Both = {B.CreateExtractElement(Outcome, uint64_t{0}),
            B.CreateExtractElement(Outcome, 1)};
  else
    Both = {Outcome, B.CreateNot(Outcome)};
  combine(B, I, Both);
  return I.tuple(Both);
}

/// True is 1.0 in a float, and all ones in an integer or each half of one.
Value *emitSet(NeutralBuilder &B, PtxInstruction &I) {
  PtxType To = I.takeType(), From = I.takeType();
  Value *Outcome = compareSources(B, I, From);
  combine(B, I, Outcome);
  if (!To.isFloat())
    return B.CreateSExt(Outcome, From.Ir->isVectorTy()
                                     ? From.Ir->getWithNewType(B.getInt16Ty())
                                     : To.Ir->getScalarType());
  Type *Ty = From.Ir->getWithNewType(To.Ir->getScalarType());
  return B.CreateSelect(Outcome, ConstantFP::get(Ty, 1),
                        ConstantFP::get(Ty, 0));
}

Value *choose(NeutralBuilder &B, PtxInstruction &I, PtxType Ty, Value *First) {
  Value *X = I.source(0, Ty);
  return B.CreateSelect(First, X, I.source(1, Ty));
}

Value *emitSelect(NeutralBuilder &B, PtxInstruction &I) {
  return choose(B, I, I.takeType(), I.predicate(2));
}

Value *emitSelectBySign(NeutralBuilder &B, PtxInstruction &I) {
  PtxType Ty = I.takeType();
  if (I.take("s32"))
    return choose(B, I, Ty, B.CreateIsNotNeg(I.word(2)));
  I.takeOne({"f32"});
  Value *Sign = I.source(2, B.getFloatTy());
  if (I.take("ftz"))
    Sign = flushSubnormal(B, Sign);
  return choose(B, I, Ty,
                B.CreateFCmpOGE(Sign, ConstantFP::getZero(B.getFloatTy())));
}

constexpr PtxRule Rules[] = {
    {"mov", emitMove},    {"cvt", emitConvert},
    {"set", emitSet},     {"setp", emitSetPredicate},
    {"selp", emitSelect}, {"slct", emitSelectBySign},
};

} // namespace

ArrayRef<PtxRule> ptxMoveRules() { return Rules; }

Value *emitComparison(NeutralBuilder &B, PtxInstruction &I, PtxType Ty,
                      Value *X, Value *Y) {
  // Both lists are in the order of LLVM's predicates.
  if (Ty.isFloat())
    return B.CreateFCmp(
        CmpInst::Predicate(
            CmpInst::FCMP_OEQ +
            I.takeOne({"eq", "gt", "ge", "lt", "le", "ne", "num", "nan", "equ",
                       "gtu", "geu", "ltu", "leu", "neu"})),
        X, Y);
  auto Predicate = CmpInst::Predicate(
      CmpInst::ICMP_EQ +
      I.takeOne({"eq", "ne", "hi", "hs", "lo", "ls", "gt", "ge", "lt", "le"}));
  return B.CreateICmp(
      Ty.Signed ? Predicate : ICmpInst::getUnsignedPredicate(Predicate), X, Y);
}

} // namespace gpuport

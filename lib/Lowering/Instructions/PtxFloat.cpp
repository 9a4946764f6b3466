// PTX's floating-point arithmetic, in every precision.

#include "Lowering/Instructions/Ptx.h"

#include <numbers>

using namespace llvm;

namespace gpuport {
namespace {

/// What surrounds any float instruction: its type, and the modifiers that work
/// on its sources and its result.
class FloatForm {
public:
  FloatForm(NeutralBuilder &B, PtxInstruction &I)
      : Ty(I.takeFloat().Ir), Flushes(I.take("ftz")), B(B), I(I) {}

  Value *source(unsigned N) { return flush(I.source(N, Ty)); }

  Value *result(Value *X) {
    if (I.take("sat"))
      X = saturateFloat(B, X);
    if (I.take("relu"))
      X = rectifyFloat(B, X);
    return flush(X);
  }

  /// The result of \p Operation. With .ftz, one that only rounds up to a normal
  /// number for want of precision is flushed too, which twice the value shows.
  Value *rounded(FloatOperation Operation, SmallVector<Value *, 3> X,
                 Rounding Mode) {
    Value *Result = roundedArithmetic(B, Operation, X, Mode);
    if (!Flushes || Operation == FloatOperation::Add)
      return result(Result);
    X[0] = B.CreateFAdd(X[0], X[0]);
    if (Operation == FloatOperation::Fma)
      X[2] = B.CreateFAdd(X[2], X[2]);
    APFloat Least =
        APFloat::getSmallestNormalized(Ty->getScalarType()->getFltSemantics());
    Value *Tiny =
        B.CreateFCmpOLT(magnitude(B, roundedArithmetic(B, Operation, X, Mode)),
                        ConstantFP::get(Ty, Least + Least));
    return result(
        B.CreateSelect(Tiny, B.CreateCopySign(number(0), Result), Result));
  }

  Constant *number(double X) const { return ConstantFP::get(Ty, X); }

  Type *const Ty;
  const bool Flushes;

private:
  Value *flush(Value *X) { return Flushes ? flushSubnormal(B, X) : X; }

  NeutralBuilder &B;
  PtxInstruction &I;
};

/// add, sub and mul. Without a rounding mode they may be fused.
template <FloatOperation Operation>
Value *emitBinary(NeutralBuilder &B, PtxInstruction &I) {
  FloatForm Form(B, I);
  Value *X = Form.source(0), *Y = Form.source(1);
  std::optional<Rounding> Mode = I.takeRounding();
  if (I.Name == "sub")
    Y = B.CreateFNeg(Y);
  // Marking X keeps this from being merged with the same operation that may
  // fuse.
  if (Mode)
    return Form.rounded(Operation, {asComputed(B, X), Y}, *Mode);
  Value *Result = roundedArithmetic(B, Operation, {X, Y}, Rounding::Nearest);
  if (auto *Arithmetic = dyn_cast<Instruction>(Result))
    Arithmetic->setHasAllowContract(true);
  return Form.result(Result);
}

Rounding requiredRounding(PtxInstruction &I) {
  return Rounding(I.takeOne({"rn", "rz", "rm", "rp"}));
}

Value *emitFma(NeutralBuilder &B, PtxInstruction &I) {
  FloatForm Form(B, I);
  return Form.rounded(FloatOperation::Fma,
                      {Form.source(0), Form.source(1), Form.source(2)},
                      requiredRounding(I));
}

/// A product with the reciprocal, which is zero for a divisor above 2^126.
Value *approximateQuotient(NeutralBuilder &B, FloatForm &Form, Value *X,
                           Value *Y) {
  Value *Tiny = B.CreateFCmpOLT(magnitude(B, Y), Form.number(0x1p-126));
  Value *Scale = B.CreateSelect(Tiny, Form.number(0x1p24), Form.number(1));
  Value *Reciprocal =
      flushSubnormal(B, B.CreateFDiv(Form.number(1), B.CreateFMul(Y, Scale)));
  return B.CreateFMul(B.CreateFMul(X, Scale), Reciprocal);
}

Value *emitDivide(NeutralBuilder &B, PtxInstruction &I) {
  FloatForm Form(B, I);
  Value *X = Form.source(0), *Y = Form.source(1);
  if (I.take("approx"))
    return Form.result(approximateQuotient(B, Form, X, Y));
  Rounding Mode = I.take("full") ? Rounding::Nearest : requiredRounding(I);
  return Form.rounded(FloatOperation::Divide, {X, Y}, Mode);
}

/// The approximations with .ftz.f64 read and write only a double's upper half.
Value *upperHalf(NeutralBuilder &B, Value *X) {
  return B.CreateBitCast(B.CreateAnd(asInteger(B, X), ~uint64_t{0} << 32),
                         X->getType());
}

Value *emitReciprocal(NeutralBuilder &B, PtxInstruction &I) {
  FloatForm Form(B, I);
  bool Approximate = I.take("approx");
  Value *X = Form.source(0);
  if (Approximate && Form.Ty->isDoubleTy())
    return Form.result(
        upperHalf(B, B.CreateFDiv(Form.number(1), upperHalf(B, X))));
  return Form.result(
      roundedArithmetic(B, FloatOperation::Divide, {Form.number(1), X},
                        Approximate ? Rounding::Nearest : requiredRounding(I)));
}

Value *emitSqrt(NeutralBuilder &B, PtxInstruction &I) {
  FloatForm Form(B, I);
  Rounding Mode = I.take("approx") ? Rounding::Nearest : requiredRounding(I);
  return Form.result(
      roundedArithmetic(B, FloatOperation::Sqrt, Form.source(0), Mode));
}

template <Approximation Function>
Value *emitApproximation(NeutralBuilder &B, PtxInstruction &I) {
  FloatForm Form(B, I);
  I.takeOne({"approx"});
  Value *X = Form.source(0);
  Type *Element = Form.Ty->getScalarType();
  if (Element->is16bitFPTy()) {
    // The hardware truncates a float, short of overflow.
    X = approximate(B, Function, convertFloat(B, X, B.getFloatTy()));
    Value *Nearest = convertFloat(B, X, Element);
    Value *Overflows =
        B.CreateFCmpOEQ(Nearest, ConstantFP::getInfinity(Form.Ty));
    return Form.result(B.CreateSelect(
        Overflows, Nearest, convertFloat(B, X, Element, Rounding::TowardZero)));
  }
  if (Element->isFloatTy())
    return Form.result(approximate(B, Function, X));
  if (I.Name != "rsqrt")
    return I.reject();
  return Form.Flushes ? upperHalf(B, Function(B, upperHalf(B, X)))
                      : Function(B, X);
}

/// The hardware takes turns, and the product that gives them is cut to a float.
template <Approximation Function>
Value *emitTrigonometric(NeutralBuilder &B, PtxInstruction &I) {
  FloatForm Form(B, I);
  I.takeOne({"approx"});
  if (!Form.Ty->isFloatTy())
    return I.reject();
  Value *Turns =
      roundedArithmetic(B, FloatOperation::Multiply,
                        {Form.source(0), Form.number(std::numbers::inv_pi / 2)},
                        Rounding::TowardZero);
  return flushSubnormal(B, approximate(B, Function, Turns));
}

Value *emitMinMax(NeutralBuilder &B, PtxInstruction &I) {
  FloatForm Form(B, I);
  bool Min = I.Name == "min";
  Intrinsic::ID Id =
      I.take("NaN") || I.take("nan")
          ? (Min ? Intrinsic::minimum : Intrinsic::maximum)
          : (Min ? Intrinsic::minimumnum : Intrinsic::maximumnum);
  Value *X = Form.source(0), *Y = Form.source(1);
  if (!I.take("xorsign"))
    return B.CreateBinaryIntrinsic(Id, X, Y);
  I.takeOne({"abs"});
  Value *Sign =
      B.CreateBitCast(B.CreateXor(asInteger(B, X), asInteger(B, Y)), Form.Ty);
  X = magnitude(B, X);
  Value *Size = B.CreateBinaryIntrinsic(Id, X, magnitude(B, Y));
  return B.CreateSelect(isNaN(B, Size), Size, B.CreateCopySign(Size, Sign));
}

Value *emitAbs(NeutralBuilder &B, PtxInstruction &I) {
  return asComputed(B, magnitude(B, FloatForm(B, I).source(0)));
}

Value *emitNegate(NeutralBuilder &B, PtxInstruction &I) {
  return asComputed(B, B.CreateFNeg(FloatForm(B, I).source(0)));
}

Value *emitCopySign(NeutralBuilder &B, PtxInstruction &I) {
  FloatForm Form(B, I);
  Value *Sign = Form.source(0);
  return B.CreateCopySign(Form.source(1), Sign);
}

Value *emitTest(NeutralBuilder &B, PtxInstruction &I) {
  const FPClassTest Classes[] = {fcFinite,          fcInf,      ~fcNan, fcNan,
                                 fcNormal | fcZero, fcSubnormal};
  FPClassTest Class = Classes[I.takeOne(
      {"finite", "infinite", "number", "notanumber", "normal", "subnormal"})];
  return B.createIsFPClass(FloatForm(B, I).source(0), Class);
}

constexpr PtxRule Rules[] = {
    {"add", emitBinary<FloatOperation::Add>},
    {"sub", emitBinary<FloatOperation::Add>},
    {"mul", emitBinary<FloatOperation::Multiply>},
    {"fma", emitFma},
    {"mad", emitFma},
    {"div", emitDivide},
    {"rcp", emitReciprocal},
    {"sqrt", emitSqrt},
    {"rsqrt", emitApproximation<approximateRsqrt>},
    {"ex2", emitApproximation<approximateExp2>},
    {"lg2", emitApproximation<approximateLog2>},
    {"tanh", emitApproximation<approximateTanh>},
    {"sin", emitTrigonometric<approximateSin>},
    {"cos", emitTrigonometric<approximateCos>},
    {"min", emitMinMax},
    {"max", emitMinMax},
    {"abs", emitAbs},
    {"neg", emitNegate},
    {"copysign", emitCopySign},
    {"testp", emitTest},
};

} // namespace

ArrayRef<PtxRule> ptxFloatRules() { return Rules; }

Value *saturateFloat(NeutralBuilder &B, Value *X) {
  Value *Zero = ConstantFP::get(X->getType(), 0),
        *One = ConstantFP::get(X->getType(), 1);
  X = B.CreateSelect(B.CreateFCmpOGT(X, Zero), X, Zero);
  return B.CreateSelect(B.CreateFCmpOLT(X, One), X, One);
}

Value *rectifyFloat(NeutralBuilder &B, Value *X) {
  Value *Zero = ConstantFP::get(X->getType(), 0);
  return B.CreateSelect(B.CreateFCmpOLE(X, Zero), Zero, X);
}

} // namespace gpuport

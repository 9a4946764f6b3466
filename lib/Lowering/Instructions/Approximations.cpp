// Taylor series on a reduced range. They need few enough terms for single
// precision that their coefficients can be derived here, not tabulated.

#include "Lowering/Instructions/Numerics.h"

#include <numbers>

using namespace llvm;

namespace gpuport {
namespace {

constexpr unsigned MantissaBits = 52;
constexpr uint64_t ExponentBias = 1023;

Constant *like(Value *X, double Number) {
  return ConstantFP::get(X->getType(), Number);
}

/// The series in \p X that starts with \p First, and whose Nth coefficient is
/// Ratio(N) times the one before.
Value *series(NeutralBuilder &B, Value *X, unsigned Terms, double First,
              function_ref<double(double)> Ratio) {
  SmallVector<double> Coefficients = {First};
  for (unsigned N = 1; N < Terms; ++N)
    Coefficients.push_back(Coefficients.back() * Ratio(N));
  Value *Sum = like(X, Coefficients.pop_back_val());
  for (double Coefficient : reverse(Coefficients))
    Sum = B.CreateFMA(Sum, X, like(X, Coefficient));
  return Sum;
}

/// The sine of at most a quarter of a turn, either way.
Value *sineNearZero(NeutralBuilder &B, Value *Turns) {
  Value *X = B.CreateFMul(Turns, like(Turns, 2 * std::numbers::pi));
  return B.CreateFMul(X, series(B, B.CreateFMul(X, X), 8, 1, [](double N) {
                        return -1 / (2 * N * (2 * N + 1));
                      }));
}

/// The same angle, within half a turn of zero.
Value *reduceTurns(NeutralBuilder &B, Value *Turns) {
  return B.CreateFSub(Turns, roundToIntegral(B, Turns, Rounding::Nearest));
}

} // namespace

Value *approximateExp2(NeutralBuilder &B, Value *X) {
  // Beyond this every float has overflowed or vanished. A NaN passes through.
  constexpr double Limit = 200;
  X = B.CreateSelect(B.CreateFCmpOGT(X, like(X, Limit)), like(X, Limit), X);
  X = B.CreateSelect(B.CreateFCmpOLT(X, like(X, -Limit)), like(X, -Limit), X);
  // Adding this leaves the nearest integer, biased, in the low bits.
  Constant *Shifter = like(X, 0x1.8p52 + ExponentBias);
  Value *Shifted = B.CreateFAdd(X, Shifter);
  Value *Fraction = B.CreateFSub(X, B.CreateFSub(Shifted, Shifter));
  Value *Power = B.CreateBitCast(
      B.CreateShl(asInteger(B, Shifted), MantissaBits), X->getType());
  return B.CreateFMul(Power, series(B, Fraction, 10, 1, [](double N) {
                        return std::numbers::ln2 / N;
                      }));
}

Value *approximateLog2(NeutralBuilder &B, Value *X) {
  // X is 2^Exponent * M, with M within a factor of sqrt(2) of 1.
  Value *Bits = asInteger(B, X);
  Value *Exponent = B.CreateAShr(
      B.CreateSub(Bits, asInteger(B, like(X, std::numbers::sqrt2 / 2))),
      MantissaBits);
  Value *M = B.CreateBitCast(
      B.CreateSub(Bits, B.CreateShl(Exponent, MantissaBits)), X->getType());
  Value *Below = B.CreateFSub(M, like(X, 1));
  Value *S = B.CreateFDiv(Below, B.CreateFAdd(M, like(X, 1)));
  Value *Series = series(B, B.CreateFMul(S, S), 7, 2 * std::numbers::log2e,
                         [](double N) { return (2 * N - 1) / (2 * N + 1); });
  Exponent = B.CreateTrunc(Exponent, Bits->getType()->getWithNewBitWidth(32));
  Value *Result =
      B.CreateFMA(S, Series, B.CreateSIToFP(Exponent, X->getType()));

  constexpr double Infinity = std::numeric_limits<double>::infinity();
  Result = B.CreateSelect(B.CreateFCmpOEQ(X, like(X, Infinity)), X, Result);
  Result = B.CreateSelect(B.CreateFCmpOEQ(X, like(X, 0)), like(X, -Infinity),
                          Result);
  return B.CreateSelect(B.CreateFCmpULT(X, like(X, 0)),
                        ConstantFP::getQNaN(X->getType()), Result);
}

Value *approximateTanh(NeutralBuilder &B, Value *X) {
  Value *E =
      approximateExp2(B, B.CreateFMul(X, like(X, 2 * std::numbers::log2e)));
  Value *Below = B.CreateFSub(E, like(X, 1));
  Value *Result = B.CreateFDiv(Below, B.CreateFAdd(E, like(X, 1)));
  // Near zero the subtraction cancels, and x itself is the answer.
  Value *Size = magnitude(B, X);
  return B.CreateSelect(B.CreateFCmpOLT(Size, like(X, 0x1p-18)), X, Result);
}

Value *approximateRsqrt(NeutralBuilder &B, Value *X) {
  return B.CreateFDiv(like(X, 1), B.CreateUnaryIntrinsic(Intrinsic::sqrt, X));
}

Value *approximateSin(NeutralBuilder &B, Value *Turns) {
  Value *X = reduceTurns(B, Turns);
  Value *Size = magnitude(B, X);
  Value *Mirrored = B.CreateFSub(B.CreateCopySign(like(X, 0.5), X), X);
  X = B.CreateSelect(B.CreateFCmpOGT(Size, like(X, 0.25)), Mirrored, X);
  return B.CreateSelect(B.CreateFCmpOEQ(Turns, like(X, 0)), Turns,
                        sineNearZero(B, X));
}

Value *approximateCos(NeutralBuilder &B, Value *Turns) {
  Value *Size = magnitude(B, reduceTurns(B, Turns));
  return sineNearZero(B, B.CreateFSub(like(Size, 0.25), Size));
}

Value *approximate(NeutralBuilder &B, Approximation Function, Value *X) {
  Value *Result = Function(B, convertFloat(B, X, B.getDoubleTy()));
  return asComputed(B, convertFloat(B, Result, X->getType()->getScalarType()));
}

} // namespace gpuport

#include "Runtime/Timing/Evaluate.h"

#include <algorithm>
#include <cmath>

namespace gpuport::rt::timing {
namespace {

using enum sketch::Opcode;

/// Narrower floats steer too seldom to be worth decoding.
double toReal(uint64_t Value, unsigned Bits) {
  return Bits == 64   ? std::bit_cast<double>(Value)
         : Bits == 32 ? std::bit_cast<float>(uint32_t(Value))
                      : 0;
}

uint64_t fromReal(double Value, unsigned Bits) {
  return Bits == 64 ? std::bit_cast<uint64_t>(Value)
                    : std::bit_cast<uint32_t>(float(Value));
}

void apply(const Operands &V, uint64_t Mask, auto Function) {
  uint64_t *__restrict Result = V.Result;
  const uint64_t *A = V.A, *B = V.B, *C = V.C;
  for (unsigned I = 0, Lanes = V.Lanes; I < Lanes; ++I)
    Result[I] = uint64_t(Function(A[I], B[I], C[I])) & Mask;
}

template <class T> uint64_t holds(unsigned Relations, T A, T B) {
  return (Relations & (A == B  ? sketch::Equal
                       : A < B ? sketch::Less
                       : A > B ? sketch::Greater
                               : sketch::Unordered)) != 0;
}

// Each case gives its result in terms of the operands A, B and C.
#define GIVES(Code, Result)                                                    \
  case Code:                                                                   \
    return Each([&](auto A, auto B, auto C) { return Result; })

void evaluateReal(const sketch::Step &Step, const Operands &Values) {
  unsigned Bits = Step.Bits, From = Step.Detail;
  auto Each = [&](auto Function) {
    apply(Values, maskOf(Bits), [&](uint64_t A, uint64_t B, uint64_t C) {
      return fromReal(
          Function(toReal(A, Bits), toReal(B, Bits), toReal(C, Bits)), Bits);
    });
  };
  switch (Step.Code) {
    GIVES(FloatAdd, A + B);
    GIVES(FloatSubtract, A - B);
    GIVES(FloatMultiply, A * B);
    GIVES(FloatDivide, A / B);
    GIVES(FloatFma, Bits == 64 ? std::fma(A, B, C) : A * B + C);
    GIVES(FloatMinimum, std::fmin(A, B));
    GIVES(FloatMaximum, std::fmax(A, B));
    GIVES(FloatRoot, std::sqrt(A));
    GIVES(FloatFloor, std::floor(A));
    GIVES(FloatCeiling, std::ceil(A));
    GIVES(FloatTruncate, std::trunc(A));
    GIVES(FloatRound, std::nearbyint(A));
  default:
    break;
  }
  apply(Values, maskOf(Bits), [&](uint64_t A, uint64_t B, uint64_t) {
    switch (Step.Code) {
    case FloatCompare:
      return holds(Step.Detail, toReal(A, Bits), toReal(B, Bits));
    case FloatToFloat:
      return fromReal(toReal(A, From), Bits);
    case FloatToSigned:
      return std::abs(toReal(A, From)) < 0x1p63
                 ? uint64_t(int64_t(toReal(A, From)))
                 : 0;
    case SignedToFloat:
      return fromReal(withSign(A, From), Bits);
    default:
      return fromReal(A, Bits);
    }
  });
}

uint64_t reversed(uint64_t Value, unsigned Bits) {
  uint64_t Result = 0;
  for (unsigned I = 0; I < Bits; ++I)
    Result = Result << 1 | (Value >> I & 1);
  return Result;
}

} // namespace

void evaluate(const sketch::Step &Step, const Operands &Values) {
  if (Step.Code >= FloatAdd && Step.Code <= UnsignedToFloat)
    return evaluateReal(Step, Values);
  unsigned Bits = Step.Bits, Detail = Step.Detail;
  auto Each = [&](auto Function) { apply(Values, maskOf(Bits), Function); };
  auto Signed = [=](uint64_t X) { return withSign(X, Bits); };
  // With its top bit flipped, a signed number compares as an unsigned one.
  uint64_t Top = uint64_t{1} << (Bits - 1),
           Flip = Detail & sketch::AsSigned ? Top : 0,
           SourceTop = uint64_t{1} << ((Detail - 1) & 63);
  switch (Step.Code) {
    GIVES(Copy, A);
    GIVES(Add, A + B);
    GIVES(Subtract, A - B);
    GIVES(Multiply, A * B);
    GIVES(Divide, B ? A / B : 0);
    GIVES(Remainder, B ? A % B : 0);
    GIVES(SignedDivide, !B                ? 0
                        : Signed(B) == -1 ? -A
                                          : uint64_t(Signed(A) / Signed(B)));
    GIVES(SignedRemainder, B && Signed(B) != -1 ? Signed(A) % Signed(B) : 0);
    GIVES(ShiftLeft, B < 64 ? A << B : 0);
    GIVES(ShiftRight, B < 64 ? A >> B : 0);
    GIVES(SignedShiftRight, Signed(A) >> std::min<uint64_t>(B, 63));
    GIVES(And, A & B);
    GIVES(Or, A | B);
    GIVES(Xor, A ^ B);
    GIVES(Minimum, std::min(A, B));
    GIVES(Maximum, std::max(A, B));
    GIVES(SignedMinimum, std::min(Signed(A), Signed(B)));
    GIVES(SignedMaximum, std::max(Signed(A), Signed(B)));
    GIVES(Absolute, A & Top ? -A : A);
    GIVES(CountOnes, std::popcount(A));
    GIVES(LeadingZeros, Bits - std::bit_width(A));
    GIVES(TrailingZeros, std::min<unsigned>(std::countr_zero(A), Bits));
    GIVES(ReverseBits, reversed(A, Bits));
    GIVES(FunnelShift, C % Bits ? A << C % Bits | B >> (Bits - C % Bits) : A);
    GIVES(Compare, holds(Detail, A ^ Flip, B ^ Flip));
    GIVES(Select, A ? B : C);
    GIVES(SignExtend, (A ^ SourceTop) - SourceTop);
    GIVES(Index, A + ((B ^ SourceTop) - SourceTop) * C);
  default:
    std::fill_n(Values.Result, Values.Lanes, 0);
  }
}

uint64_t evaluate(sketch::Opcode Code, unsigned Bits, uint64_t A, uint64_t B) {
  uint64_t Result = 0;
  evaluate({.Code = Code, .Bits = uint8_t(Bits)}, {&Result, &A, &B, &B, 1});
  return Result;
}

void evaluateAcross(const sketch::Step &Step, const Operands &V,
                    uint64_t Active) {
  auto LanesWhere = [&](auto Test) {
    uint64_t Lanes = 0;
    forEachLane(Active, [&](unsigned I) { Lanes |= uint64_t{Test(I)} << I; });
    return Lanes;
  };
  if (Step.Code == Gather) {
    for (unsigned I = 0; I < V.Lanes; ++I)
      V.Result[I] = V.B[I] < V.Lanes ? V.A[V.B[I]] : 0;
  } else if (Step.Code == Match) {
    for (unsigned I = 0; I < V.Lanes; ++I)
      V.Result[I] = LanesWhere([&](unsigned J) { return V.A[J] == V.A[I]; });
  } else if (Step.Code == Ballot) {
    std::fill_n(V.Result, V.Lanes,
                LanesWhere([&](unsigned I) { return V.A[I] != 0; }));
  } else {
    // In the order of abi::Reduction.
    constexpr sketch::Opcode Codes[] = {
        Add, And, Or, Xor, SignedMinimum, SignedMaximum, Minimum, Maximum};
    uint64_t Total = V.A[std::countr_zero(Active)];
    forEachLane(Active & (Active - 1), [&](unsigned I) {
      Total = evaluate(Codes[Step.Detail], Step.Bits, Total, V.A[I]);
    });
    std::fill_n(V.Result, V.Lanes, Total);
  }
}

} // namespace gpuport::rt::timing

// The operations that are too rare, or too long, to be emitted inline.

#include "Runtime/Operations.h"

#include <bit>
#include <cfenv>
#include <cmath>
#include <iterator>

namespace gpuport::rt {
namespace {

double compute(abi::FloatOperation Operation, double X, double Y, double Z) {
  switch (Operation) {
  case abi::FloatOperation::Add:
    return X + Y;
  case abi::FloatOperation::Multiply:
    return X * Y;
  case abi::FloatOperation::Fma:
    return std::fma(X, Y, Z);
  case abi::FloatOperation::Divide:
    return X / Y;
  case abi::FloatOperation::Sqrt:
    return std::sqrt(X);
  }
  __builtin_unreachable();
}

/// The fraction of 2/pi, most significant bits first.
constexpr uint64_t TwoOverPi[] = {
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
    0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c,
    0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
    0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08,
    0x56033046fc7b6bab};

uint64_t wordOfTwoOverPi(unsigned N) {
  return N < std::size(TwoOverPi) ? TwoOverPi[N] : 0;
}

} // namespace

extern "C" {

/// IEEE 754 fixes each of these results, so the host's own give the GPU's.
double __gpuport_rounded_arithmetic(abi::FloatOperation Operation,
                                    abi::Rounding Mode, double X, double Y,
                                    double Z) {
  constexpr int HostModes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD,
                               FE_UPWARD};
  int Before = std::fegetround();
  std::fesetround(HostModes[unsigned(Mode)]);
  // Volatile keeps the arithmetic between the two changes of mode.
  volatile double First = X;
  volatile double Result = compute(Operation, First, Y, Z);
  std::fesetround(Before);
  return Result;
}

/// AMD's v_trig_preop_f64: the Segment-th 53 bits of 2/pi that matter to the
/// fraction of a product with \p X.
double __gpuport_two_over_pi(double X, uint32_t Segment) {
  constexpr int Digits = 53, FirstToSkipBits = 1077, FirstToScale = 1968;
  int Exponent = std::bit_cast<uint64_t>(X) >> 52 & 0x7ff;
  int Skipped = (Segment & 31) * Digits +
                (Exponent > FirstToSkipBits ? Exponent - FirstToSkipBits : 0);
  __uint128_t Window = __uint128_t{wordOfTwoOverPi(Skipped / 64)} << 64 |
                       wordOfTwoOverPi(Skipped / 64 + 1);
  uint64_t Bits = Window << Skipped % 64 >> (128 - Digits);
  return std::ldexp(double(Bits),
                    (Exponent >= FirstToScale ? 128 : 0) - Digits - Skipped);
}

/// x86 code calls this to move a bfloat that it has held as a float, and the
/// libgcc of GCC 12 lacks it. A bfloat is returned in a float's low bits.
float __truncsfbf2(float X) {
  uint32_t Bits = std::bit_cast<uint32_t>(X);
  uint32_t Rounded =
      std::isnan(X) ? Bits | 0x400000 : Bits + 0x7fff + (Bits >> 16 & 1);
  return std::bit_cast<float>(Rounded >> 16);
}

/// PTX's fns: the Offset-th set bit of \p Mask, counting up or down from Base.
uint32_t __gpuport_find_nth_bit(uint32_t Mask, uint32_t Base, int32_t Offset) {
  int32_t Step = Offset < 0 ? -1 : 1;
  if (Offset == 0)
    return Base < 32 && (Mask >> Base & 1) ? Base : ~0u;
  for (uint32_t Place = Base; Place < 32; Place += Step) {
    Offset -= Mask >> Place & 1 ? Step : 0;
    if (Offset == 0)
      return Place;
  }
  return ~0u;
}
}

} // namespace gpuport::rt

// The tensor cores' matrix product, rounded as an H100 rounds it.

#include "Runtime/Device/Matrix.h"

#include "Runtime/Engine/Lanes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace gpuport::rt {
using abi::Element;

namespace {

struct Slot {
  abi::MatrixProduct Product;
  const char *A, *B, *C;
  char *D;
};

struct Number {
  /// A double holds any element exactly, and any product of two but doubles.
  double Value;
  /// The exponent as stored, by which the hardware aligns the terms of a sum.
  int Exponent = 0;
};

template <typename T> T load(const char *From) {
  T Value;
  std::memcpy(&Value, From, sizeof Value);
  return Value;
}

template <typename T> void store(char *To, T Value) {
  std::memcpy(To, &Value, sizeof Value);
}

Number fromFloatBits(uint32_t Bits) {
  return {std::bit_cast<float>(Bits),
          std::max<int>(Bits >> 23 & 0xff, 1) - 127};
}

Number fromHalfBits(uint16_t Bits) {
  int Stored = Bits >> 10 & 31, Fraction = Bits & 0x3ff;
  int Exponent = std::max(Stored, 1) - 15;
  double Size = Stored < 31
                    ? std::ldexp(Fraction + (Stored ? 0x400 : 0), Exponent - 10)
                : Fraction ? NAN
                           : INFINITY;
  return {Bits >> 15 ? -Size : Size, Exponent};
}

Number decode(Element Kind, const char *From) {
  switch (Kind) {
  case Element::F16:
    return fromHalfBits(load<uint16_t>(From));
  case Element::BF16:
    return fromFloatBits(uint32_t{load<uint16_t>(From)} << 16);
  case Element::TF32:
    return fromFloatBits(load<uint32_t>(From) & ~0u << 13);
  case Element::F32:
    return fromFloatBits(load<uint32_t>(From));
  case Element::F64:
    return {load<double>(From)};
  case Element::S8:
    return {double(load<int8_t>(From))};
  case Element::U8:
    return {double(load<uint8_t>(From))};
  case Element::S32:
    return {double(load<int32_t>(From))};
  }
  __builtin_unreachable();
}

/// To nearest. A zero has no sign.
uint16_t toHalfBits(double X) {
  constexpr int Infinity = 0x7c00;
  if (std::isnan(X))
    return 0x7fff;
  double Size = std::min(std::abs(X), 0x1p16);
  int Exponent = Size < 0x1p-14 ? -14 : std::ilogb(Size);
  int Bits = ((Exponent + 14) << 10) +
             int(std::nearbyint(std::ldexp(Size, 10 - Exponent)));
  return (Bits && X < 0) << 15 | std::min(Bits, Infinity);
}

/// Toward zero, except that it overflows to infinity.
uint32_t toFloatBits(double X) {
  if (std::isnan(X))
    return 0x7fffffff;
  float Nearest = X;
  bool Overshot = std::abs(Nearest) > std::abs(X) && std::abs(X) < 0x1p128;
  return std::bit_cast<uint32_t>(Nearest) - Overshot;
}

void encode(const abi::MatrixProduct &Product, double X, char *To) {
  if (Product.D == Element::F16)
    store(To, toHalfBits(X));
  else if (Product.D == Element::F32)
    store(To, toFloatBits(X));
  else if (Product.D == Element::F64)
    store(To, X);
  else if (Product.Saturates)
    store(To, int32_t(std::clamp<int64_t>(X, INT32_MIN, INT32_MAX)));
  else
    store(To, int32_t(int64_t(X)));
}

/// The hardware adds all the terms at once, each cut 25 bits below the largest.
double alignedSum(const Number *Row, const Number *Column, unsigned K,
                  Number Addend) {
  constexpr int FractionBits = 25, LowestExponent = -133;
  int Largest = Addend.Value != 0 ? Addend.Exponent : LowestExponent;
  double Plain = Addend.Value;
  for (unsigned I = 0; I < K; ++I) {
    double Term = Row[I].Value * Column[I].Value;
    Plain += Term;
    if (Term != 0)
      Largest = std::max(Largest, Row[I].Exponent + Column[I].Exponent);
  }
  if (!std::isfinite(Plain))
    return Plain;
  double Scale = std::ldexp(1, FractionBits - Largest);
  auto Sum = int64_t(Addend.Value * Scale);
  for (unsigned I = 0; I < K; ++I)
    Sum += int64_t(Row[I].Value * Column[I].Value * Scale);
  return Sum / Scale;
}

double dot(const abi::MatrixProduct &Product, const Number *Row,
           const Number *Column, Number Addend) {
  // wmma makes this shape of two products, and rounds between them.
  if (Product.A == Element::TF32 && Product.N == 16) {
    unsigned Half = Product.K / 2;
    Addend = fromFloatBits(toFloatBits(alignedSum(Row, Column, Half, Addend)));
    return alignedSum(Row + Half, Column + Half, Half, Addend);
  }
  if (Product.D == Element::F16 || Product.D == Element::F32)
    return alignedSum(Row, Column, Product.K, Addend);
  for (unsigned I = 0; I < Product.K; ++I)
    Addend.Value = std::fma(Row[I].Value, Column[I].Value, Addend.Value);
  return Addend.Value;
}

/// Calls \p Visit with each lane's slot, and each index and place in \p Layout.
void forEachElement(LaneMask Present, void *const *Slots, abi::Fragment Layout,
                    auto Visit) {
  for (unsigned Lane = 0; Lane < abi::Fragment::Lanes; ++Lane)
    for (unsigned Index = 0; (Present >> Lane & 1) && Index < Layout.size();
         ++Index)
      Visit(*static_cast<Slot *>(Slots[Lane]), Index,
            Layout.placeOf(Index, Lane));
}

void multiply(LaneMask Present, void *const *Slots) {
  const abi::MatrixProduct Product =
      static_cast<Slot *>(Slots[std::countr_zero(Present)])->Product;
  auto Gather = [&](abi::Fragment Layout, Element Kind,
                    const char *Slot::*Part) {
    std::array<Number, abi::MatrixProduct::LargestOperand> All = {};
    forEachElement(Present, Slots, Layout,
                   [&](Slot &S, unsigned Index, auto At) {
                     All[At.Line * Product.K + At.Along] =
                         decode(Kind, S.*Part + Index * bytesOf(Kind));
                   });
    return All;
  };
  auto Rows = Gather(Product.left(), Product.A, &Slot::A);
  auto Columns = Gather(Product.right(), Product.B, &Slot::B);
  forEachElement(Present, Slots, Product.accumulator(),
                 [&](Slot &S, unsigned Index, auto At) {
                   Number Addend =
                       decode(Product.C, S.C + Index * bytesOf(Product.C));
                   encode(Product,
                          dot(Product, &Rows[At.Line * Product.K],
                              &Columns[At.Along * Product.K], Addend),
                          S.D + Index * bytesOf(Product.D));
                 });
}

} // namespace

extern "C" void __gpuport_matrix_product(uint64_t Product, const char *A,
                                         const char *B, const char *C,
                                         char *D) {
  Slot Own = {std::bit_cast<abi::MatrixProduct>(Product), A, B, C, D};
  meetByMask(UINT32_MAX, &Own, multiply);
}

} // namespace gpuport::rt

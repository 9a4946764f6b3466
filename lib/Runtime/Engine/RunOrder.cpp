#include "Runtime/Engine/RunOrder.h"

#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Program.h"

#include <bit>
#include <charconv>
#include <cstdio>
#include <cstdlib>

namespace gpuport::rt {
namespace {

constexpr uint64_t Ascending = 0, Reversed = 1;

uint64_t readSeed() {
  const char *Variable = std::getenv("GPUPORT_ORDER");
  if (!Variable || !*Variable || !isChecked())
    return Ascending;
  std::string_view Text = Variable;
  uint64_t Seed = 0;
  auto [End, Problem] = std::from_chars(Text.begin(), Text.end(), Seed);
  if (Problem == std::errc() && End == Text.end())
    return Seed;
  std::fprintf(stderr,
               "gpuport: GPUPORT_ORDER is '%s', but it must be a whole number "
               "from 0 up\n",
               Variable);
  stopProgram(2);
}

uint64_t seed() {
  static const uint64_t Seed = readSeed();
  return Seed;
}

/// Each bit of the result depends on every bit of \p X.
uint64_t scramble(uint64_t X) {
  constexpr uint64_t OddMultiplier = 0x9e3779b97f4a7c15;
  for (unsigned Shift : {32, 29, 32}) {
    X = (X + 1) * OddMultiplier;
    X ^= X >> Shift;
  }
  return X;
}

} // namespace

bool isReordered() { return seed() != Ascending; }

Permutation::Permutation(uint64_t Count, uint64_t Salt)
    : Count(Count), Key(scramble(scramble(seed()) + Salt)) {}

uint64_t Permutation::map(uint64_t Value, bool Inverse) const {
  if (seed() == Ascending)
    return Value;
  if (seed() == Reversed)
    return Count - 1 - Value;
  // A Feistel network permutes the numbers below a power of four. Applying it
  // until the result is below Count permutes those.
  constexpr unsigned Rounds = 4;
  unsigned HalfBits = (std::bit_width(Count - 1) + 1) / 2;
  uint64_t HalfMask = (uint64_t{1} << HalfBits) - 1;
  do {
    uint64_t Halves[2] = {Value & HalfMask, Value >> HalfBits};
    for (unsigned Step = 0; Step < Rounds; ++Step) {
      unsigned Round = Inverse ? Rounds - 1 - Step : Step;
      Halves[Round % 2] ^=
          scramble(Key + Halves[1 - Round % 2] * Rounds + Round) & HalfMask;
    }
    Value = Halves[1] << HalfBits | Halves[0];
  } while (Value >= Count);
  return Value;
}

uint64_t BlockOrder::takeNext() {
  uint64_t Next = Order.at(Place++);
  while (Next < Lowest)
    Next = Order.at(Place++);
  --Left;
  return First + Next;
}

uint64_t BlockOrder::takeLowest() {
  while (Order.placeOf(Lowest) < Place)
    ++Lowest;
  --Left;
  return First + Lowest++;
}

} // namespace gpuport::rt

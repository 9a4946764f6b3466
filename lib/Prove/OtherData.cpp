#include "Prove/OtherData.h"

#include "Prove/Trace.h"
#include "Support/Words.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/ScopedPrinter.h"

#include <cmath>

using namespace llvm;

namespace gpuport {
namespace {

using abi::ValueKind;

enum class Values {
  Unchanged,
  /// Between the least and the greatest of the array's own, as indices must be.
  OwnRange,
  /// Whole numbers, whose sums need no rounding.
  Small,
  Signed,
  Negative,
  Ties,
  Hundreds,
  Fractions,
  /// At and beside the constants that data is compared with.
  Thresholds,
  Wide,
};

struct Recipe {
  Values Floats, Integers;
  /// Zeros and lone numbers are often a start value or a size, and no data.
  bool ChangesAll = false;
};

constexpr Recipe Recipes[] = {
    {Values::Small, Values::OwnRange},
    {Values::Signed, Values::Signed},
    {Values::Fractions, Values::Unchanged},
    {Values::Hundreds, Values::Hundreds},
    {Values::Negative, Values::Negative},
    {Values::Ties, Values::Ties},
    {Values::Thresholds, Values::Thresholds},
    {Values::Fractions, Values::Wide},
    {Values::Wide, Values::OwnRange},
    {Values::Small, Values::OwnRange, true},
    {Values::Fractions, Values::Signed, true},
};

DeviceValue fromInteger(int64_t Number, ValueKind Kind) {
  if (isFloat(Kind))
    return DeviceValue::nearest(double(Number), Kind);
  return DeviceValue::at(reinterpret_cast<const char *>(&Number), Kind);
}

DeviceValue nearThreshold(ArrayRef<DeviceValue> Thresholds, ValueKind Kind,
                          uint64_t Random) {
  DeviceValue Limit = Thresholds[Random % Thresholds.size()];
  int64_t Step = int64_t(Random >> 32) % 4 - 1;
  if (!isFloat(Kind) && !isFloat(Limit.Kind))
    return fromInteger(int64_t(Limit.integer() + uint64_t(Step)), Kind);
  constexpr double Largest = 1e37;
  double Number = Limit.number() * (1 + double(Step) / 4);
  Number =
      std::abs(Number) < (isFloat(Kind) ? Largest : INT32_MAX) ? Number : 0;
  return isFloat(Kind) ? DeviceValue::nearest(Number, Kind)
                       : fromInteger(int64_t(Number), Kind);
}

DeviceValue draw(Values From, ValueKind Kind, uint64_t Random) {
  auto Between = [&](int64_t Least, int64_t Greatest) {
    return fromInteger(Least + int64_t(Random % (Greatest - Least + 1)), Kind);
  };
  double Fraction = std::ldexp(double(int64_t(Random)), -63);
  switch (From) {
  case Values::Signed:
    return Between(-9, 9);
  case Values::Negative:
    return Between(-9, -1);
  case Values::Ties:
    return Between(0, 2);
  case Values::Hundreds:
    return Between(0, 999);
  case Values::Fractions:
    return DeviceValue::nearest(Fraction, Kind);
  case Values::Wide:
    return isFloat(Kind)
               ? DeviceValue::nearest(
                     std::ldexp(Fraction, int(Random % 31) - 15), Kind)
               : fromInteger(int64_t(Random), Kind);
  default:
    return Between(1, 9);
  }
}

bool isSetting(const Inputs::Array &Whole) {
  return Whole.isZero() || Whole.Bytes.size() <= sizeof(double);
}

} // namespace

InputData withChanges(const Inputs &Given, ArrayRef<Change> Some) {
  InputData Data(Given.Arrays.size());
  for (const auto &[Array, Offset, New] : Some) {
    if (Data[Array].empty())
      Data[Array] = Given.Arrays[Array].Bytes;
    memcpy(Data[Array].data() + Offset, &New.Bits, widthOf(New.Kind));
  }
  return Data;
}

std::string describe(const Inputs &Given, ArrayRef<Change> Some) {
  constexpr size_t MostShown = 4;
  std::vector<std::string> Parts;
  for (const auto &[Array, Offset, New] : Some.take_front(MostShown))
    Parts.push_back(formatv(
        "{0}[{1}] = {2}", Given.Arrays[Array].Name, Offset / widthOf(New.Kind),
        isFloat(New.Kind) ? to_string(format("%.9g", New.number()))
                          : itostr(New.integer())));
  if (Some.size() > MostShown)
    Parts.push_back(countOf(Some.size() - MostShown, "more changed value"));
  return join(Parts, ", ") + ", and the rest as the program gives it";
}

unsigned OtherData::count() { return std::size(Recipes); }

/// A value that no kernel was seen to read is taken to be like the one before.
void OtherData::forEachValue(
    const Inputs::Array &Whole,
    function_ref<void(uint64_t, DeviceValue)> Visit) const {
  auto UseAt = [&](uint64_t Offset) {
    proof::Use Strongest = 0;
    constexpr size_t MostAsked = 4;
    for (uint64_t Place : ArrayRef(Whole.Places).take_front(MostAsked))
      if (Place + Offset < Uses.size())
        Strongest = std::max<proof::Use>(Strongest, Uses[Place + Offset]);
    return Strongest;
  };
  auto KindOf = [](proof::Use Use) {
    return kindOf(proof::Sort((Use & ~proof::Computed) - 1));
  };
  uint64_t First = 0, Size = Whole.Bytes.size();
  while (First < Size && !UseAt(First))
    ++First;
  ValueKind Kind = First < Size ? KindOf(UseAt(First)) : ValueKind::Float;
  for (uint64_t At = 0; At < Size;) {
    if (proof::Use Use = UseAt(At))
      Kind = KindOf(Use);
    // Two values may have been moved as one.
    bool IsPair = !(UseAt(At) & proof::Computed) && Kind == ValueKind::Int64 &&
                  UseAt(At + 4);
    Kind = IsPair ? KindOf(UseAt(At + 4)) : Kind;
    bool Fits = At + widthOf(Kind) <= Size && At % widthOf(Kind) == 0;
    if (Fits)
      Visit(At, DeviceValue::at(Whole.Bytes.data() + At, Kind));
    At += Fits ? widthOf(Kind) : 1;
  }
}

Changes OtherData::make(unsigned Number) const {
  const Recipe &How = Recipes[Number];
  auto Open =
      make_filter_range(Given.Arrays, std::mem_fn(&Inputs::Array::isShared));
  bool ChangesAll = How.ChangesAll || all_of(Open, isSetting);
  if (How.ChangesAll && (all_of(Open, isSetting) || none_of(Open, isSetting)))
    return {};
  Changes All;
  for (auto [Index, Whole] : enumerate(Given.Arrays)) {
    if (!Whole.isShared() || (isSetting(Whole) && !ChangesAll) ||
        Whole.isLoneZero())
      continue;
    int64_t Least = INT64_MAX, Greatest = INT64_MIN;
    forEachValue(Whole, [&](uint64_t, DeviceValue Old) {
      if (isFloat(Old.Kind))
        return;
      Least = std::min(Least, Old.integer());
      Greatest = std::max(Greatest, Old.integer());
    });
    forEachValue(Whole, [&](uint64_t Offset, DeviceValue Old) {
      Values From = isFloat(Old.Kind) ? How.Floats : How.Integers;
      uint64_t Random = proof::mix(Seed, Number, Index, Offset);
      uint64_t Range = uint64_t(Greatest) - uint64_t(Least) + 1;
      DeviceValue New =
          From == Values::Unchanged ? Old
          : From == Values::OwnRange && Range > 1
              ? fromInteger(int64_t(Least + Random % Range), Old.Kind)
          : From == Values::Thresholds && !Thresholds.empty()
              ? nearThreshold(Thresholds, Old.Kind, Random)
              : draw(From, Old.Kind, Random);
      if (New.Bits != Old.Bits)
        All.push_back({Index, Offset, New});
    });
  }
  return All;
}

} // namespace gpuport

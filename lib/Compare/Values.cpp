#include "Compare/Values.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <cstring>

using namespace llvm;

namespace gpuport {
namespace {

using abi::ValueKind;
using Span = Recording::Span;

/// One pass over two runs of bytes.
class Walk {
public:
  Walk(const ValueComparer &Context, const Spans &Whole,
       ValueComparer::Test Continue)
      : Context(Context), Whole(Whole), Continue(Continue) {}

  void compare(const Span &A, const Span &B);

  bool IsOver = false, AllKnown = true;

private:
  uint64_t judge(const Span &A, const Span &B, uint64_t Index);
  ValueKind chooseKind(const Span &A, const Span &B, uint64_t Index) const;
  bool pointAlike(uint64_t A, uint64_t B) const;
  bool areClose(DeviceValue A, DeviceValue B, uint64_t Offset);
  bool holdsOnlyCounts(ValueKind Kind, uint64_t Offset);
  bool wasLeftAlone(const Span &Data, Which Side, uint64_t Index,
                    ValueKind Kind);

  const ValueComparer &Context;
  const Spans &Whole;
  const ValueComparer::Test Continue;
  std::map<std::pair<ValueKind, uint64_t>, bool> OnlyCounts;
  /// Of the spans being walked: their type, and the kinds that each holds.
  const Layout *Declared = nullptr;
  std::map<std::pair<Which, ValueKind>, bool> Holds;
};

void Walk::compare(const Span &A, const Span &B) {
  if (!A.Bytes || !B.Bytes) {
    AllKnown &= A.Digest && A.Digest == B.Digest;
    return;
  }
  if (memcmp(A.Bytes, B.Bytes, A.Size) == 0 && !A.holds(ValueKind::Pointer) &&
      !B.holds(ValueKind::Unwritten))
    return;
  Holds.clear();
  bool Typed = false;
  for (uint64_t Index = 0; Index < A.Size && !IsOver;) {
    ValueKind KindA = A.kindAt(Index), KindB = B.kindAt(Index);
    bool Same = A.Bytes[Index] == B.Bytes[Index];
    // What the original never wrote is undefined, so the port may fill it.
    if (KindA == ValueKind::Unwritten ? Same || !isNumber(KindB)
                                      : Same && KindB != ValueKind::Unwritten &&
                                            KindA != ValueKind::Pointer) {
      ++Index;
      continue;
    }
    if (!std::exchange(Typed, true))
      Declared = Context.Types.of(*A.Of);
    Index = judge(A, B, Index);
  }
}

/// Unwritten for padding.
ValueKind Walk::chooseKind(const Span &A, const Span &B, uint64_t Index) const {
  ValueKind Stored = A.kindAt(Index);
  // How the port stores a value cannot earn it a tolerance.
  if (Stored <= ValueKind::Bytes)
    Stored = B.kindAt(Index) > ValueKind::Bytes &&
                     (!Declared || !isFloat(B.kindAt(Index)))
                 ? B.kindAt(Index)
                 : ValueKind::Bytes;
  if (!Declared || Stored == ValueKind::Pointer)
    return Stored;
  ValueKind Member = (*Declared)[(A.Offset + Index) % Declared->size()];
  bool IsInteger = isNumber(Member) && !isFloat(Member);
  // Integers may have been moved as floats, but bytes may hold anything.
  if (isFloat(Stored))
    return IsInteger && Member != ValueKind::Int8 ? Member : Stored;
  // What a kernel stores on purpose, as behind a header, is no padding.
  uint64_t Start = A.Offset + Index - (A.Offset + Index) % widthOf(Stored);
  if (Member == ValueKind::Unwritten && isNumber(Stored) &&
      (*Declared)[Start % Declared->size()] == ValueKind::Unwritten)
    return Stored;
  if (isFloat(Member) && isNumber(Stored) && widthOf(Stored) < widthOf(Member))
    return Stored;
  // A float may have been moved, or exchanged atomically, as an integer.
  return Stored != ValueKind::Bytes && (IsInteger || Member == ValueKind::Bytes)
             ? Stored
             : Member;
}

/// Whether the kernels passed over this value, which is as the host gave it.
bool Walk::wasLeftAlone(const Span &Data, Which Side, uint64_t Index,
                        ValueKind Kind) {
  if (Data.kindAt(Index) != ValueKind::Bytes)
    return false;
  if (Data.In && !Data.In->Writer)
    return true;
  auto [Entry, IsNew] = Holds.try_emplace({Side, Kind});
  if (IsNew)
    Entry->second = Data.holds(Kind);
  return Entry->second;
}

/// Judges the value that holds byte \p Index, and returns where it ends.
uint64_t Walk::judge(const Span &A, const Span &B, uint64_t Index) {
  ValueKind Kind = chooseKind(A, B, Index);
  if (Kind == ValueKind::Unwritten)
    return Index + 1;
  auto StartOf = [&](ValueKind As) -> std::optional<uint64_t> {
    uint64_t Into = (A.Offset + Index) % widthOf(As);
    if (Into > Index || Index - Into + widthOf(As) > A.Size)
      return std::nullopt;
    return Index - Into;
  };
  // A pointer may have been copied as bytes, or stored as a wide integer. Only
  // bytes of no known type are given the benefit of the host's addresses.
  auto IsPointerIn = [&](const Recording &Run, const char *Bytes) {
    uint64_t Bits = DeviceValue::at(Bytes, ValueKind::Pointer).Bits;
    return Kind == ValueKind::Bytes
               ? Run.isAddress(Bits)
               : Kind == ValueKind::Int64 && Run.bufferAt(Bits);
  };
  if (std::optional<uint64_t> Word = StartOf(ValueKind::Pointer);
      Word && IsPointerIn(Context.Original, A.Bytes + *Word) &&
      IsPointerIn(Context.Port, B.Bytes + *Word))
    Kind = ValueKind::Pointer;
  if (!StartOf(Kind))
    Kind = ValueKind::Bytes;
  uint64_t Start = *StartOf(Kind), Width = widthOf(Kind);

  DeviceValue X = DeviceValue::at(A.Bytes + Start, Kind),
              Y = DeviceValue::at(B.Bytes + Start, Kind);
  Unequal Found = {{A.slice(Start, Width), B.slice(Start, Width)}, {X, Y}};
  ValueKind InA = A.kindAt(Index), InB = B.kindAt(Index);
  if (InA == ValueKind::Unwritten || InB == ValueKind::Unwritten) {
    Found.OnlyStoredBy = InA == ValueKind::Unwritten ? ThePort : TheOriginal;
  } else if (Kind == ValueKind::Pointer) {
    // A function, a string or the host's memory may lie anywhere.
    // Whole structures are stored with no type.
    bool IsStored =
        InA == ValueKind::Pointer || (A.In && A.In->Writer && !A.Kinds);
    bool AreAlike = pointAlike(X.Bits, Y.Bits);
    Found.IsUnplaced = AreAlike && IsStored &&
                       Context.Original.isAddress(X.Bits) &&
                       !Context.Original.bufferAt(X.Bits);
    if (AreAlike && !Found.IsUnplaced)
      return Start + Width;
  } else if (isFloat(Kind)) {
    // With all their bits set, two that differ in sign are the integers -1 and
    // INT_MAX.
    if (X.isPlainNan() && Y.isPlainNan() && !(X.Bits & Y.Bits & 1))
      return Start + Width;
    if (InA > ValueKind::Bytes && wasLeftAlone(B, ThePort, Index, Kind))
      Found.OnlyStoredBy = TheOriginal;
    else if (InB > ValueKind::Bytes &&
             wasLeftAlone(A, TheOriginal, Index, Kind))
      Found.OnlyStoredBy = ThePort;
    Found.IsClose =
        X.number() == Y.number() ||
        (Found.couldBeRounding() && areClose(X, Y, A.Offset + Start));
  }
  IsOver = !Continue(Found);
  return Start + Width;
}

bool Walk::pointAlike(uint64_t A, uint64_t B) const {
  const Recording::Buffer *InA = Context.Original.bufferAt(A),
                          *InB = Context.Port.bufferAt(B);
  if (!InA || !InB)
    return !InA && !InB &&
           (A == B ||
            (Context.Original.isAddress(A) && Context.Port.isAddress(B)));
  if (A - InA->Start != B - InB->Start)
    return false;
  // One helper function may give its name to many buffers.
  if (InA->Name == InB->Name)
    return InA->RankByName == InB->RankByName;
  // The port may have renamed the buffer, but not if it has that name too.
  auto SameParameter = [](const auto &X, const auto &Y) {
    return X.first.second == Y.first.second;
  };
  return InA->Size == InB->Size && InA->RankBySize == InB->RankBySize &&
         llvm::equal(InA->Uses, InB->Uses, SameParameter) &&
         !Context.Port.BufferNames.contains(InA->Name);
}

/// Whether that holds of the member at \p Offset, in all the elements.
bool Walk::holdsOnlyCounts(ValueKind Kind, uint64_t Offset) {
  uint64_t Stride = Declared ? Declared->size() : 1;
  auto [Entry, IsNew] = OnlyCounts.try_emplace({Kind, Offset % Stride}, true);
  if (bool &Only = Entry->second; IsNew)
    forEachAs(Whole, Kind, [&](const Span &Place, DeviceValue Held) {
      Only &=
          Place.Offset % Stride != Offset % Stride || isCount(Held.number());
    });
  return Entry->second;
}

bool Walk::areClose(DeviceValue A, DeviceValue B, uint64_t Offset) {
  const Tolerance &Floats = Context.Floats;
  double X = A.number(), Y = B.number(), Gap = std::abs(X - Y);
  if (Gap <= Floats.Absolute)
    return true;
  if (A.isSubnormal() ||
      Gap > Floats.relativeFor(A.Kind) * std::max(std::abs(X), std::abs(Y)))
    return false;
  // Floats that count things are exact, unless the user says otherwise.
  return Floats.Relative || widthOf(A.Kind) == 2 || !isCount(Y) ||
         !holdsOnlyCounts(A.Kind, Offset);
}

std::string describeValue(const Recording &Run, const Unequal &Found,
                          Which Side) {
  const Span &Place = Found.Place[Side];
  DeviceValue Held = Found.Held[Side];
  if (Place.holds(ValueKind::Unwritten))
    return "never written";
  if (Held.Kind == ValueKind::Pointer) {
    if (const Recording::Buffer *Target = Run.bufferAt(Held.Bits))
      return formatv("a pointer to byte {0} of {1}", Held.Bits - Target->Start,
                     describe(*Target));
    return Held.Bits ? "a pointer to the host's memory" : "a null pointer";
  }
  if (!isFloat(Held.Kind))
    return widthOf(Held.Kind) == 1 ? std::to_string(Held.Bits)
                                   : std::to_string(Held.integer());
  if (std::isnan(Held.number()) && !Held.isPlainNan())
    return formatv("a NaN with the bits {0:x}", Held.Bits);
  std::string Text;
  raw_string_ostream(Text) << format(
      "%.*g", Held.Kind == ValueKind::Double ? 17 : 9, Held.number());
  return Found.OnlyStoredBy.value_or(Side) == Side
             ? Text
             : Text + ", which no kernel stored,";
}

std::string describeElement(const Unequal &Found, const Layout *Declared) {
  const Span &Place = Found.Place[TheOriginal];
  uint64_t Stride =
      std::max<uint64_t>(Declared ? Declared->size() : 0, Place.Size);
  std::string Element =
      formatv("{0}[{1}]", Place.Of->Name.empty() ? "buffer" : Place.Of->Name,
              Place.Offset / Stride);
  if (Stride == Place.Size)
    return Element;
  return formatv("the member at byte {0} of {1}", Place.Offset % Stride,
                 Element);
}

} // namespace

bool Unequal::couldBeRounding() const {
  return isFloat(kind()) && !OnlyStoredBy && std::isfinite(gap());
}

double Unequal::gap() const {
  return std::abs(Held[TheOriginal].number() - Held[ThePort].number());
}

std::string Mismatch::describe(const SideNames &Names) const {
  return formatv("{0} is {1} in {2} and {3} in {4}", Element,
                 Values[TheOriginal], Names[TheOriginal], Values[ThePort],
                 Names[ThePort]);
}

bool ValueComparer::forEachUnequal(const SpanPair &Data, Test Continue) const {
  const auto &[A, B] = Data;
  assert(sizeOf(A) == sizeOf(B));
  Walk Steps(*this, A, Continue);
  auto InA = A.begin(), InB = B.begin();
  uint64_t AtA = 0, AtB = 0;
  while (InA != A.end() && InB != B.end() && !Steps.IsOver) {
    uint64_t Count = std::min(InA->Size - AtA, InB->Size - AtB);
    if (Count)
      Steps.compare(InA->slice(AtA, Count), InB->slice(AtB, Count));
    AtA += Count;
    AtB += Count;
    if (AtA == InA->Size)
      ++InA, AtA = 0;
    if (AtB == InB->Size)
      ++InB, AtB = 0;
  }
  return Steps.AllKnown;
}

ValueComparison ValueComparer::compare(const SpanPair &Data, Extent How,
                                       Test IsExcused) const {
  ValueComparison Result;
  Result.Unknown = !forEachUnequal(Data, [&](const Unequal &Each) {
    Result.Close += Each.IsClose && Each.gap() > 0;
    Result.Unplaced |= Each.IsUnplaced;
    if (Each.IsClose || Each.IsUnplaced || (IsExcused && IsExcused(Each)))
      return true;
    if (!Result.Differs)
      Result.Differs = {
          describeElement(Each, Types.of(*Each.Place[TheOriginal].Of)),
          {describeValue(Original, Each, TheOriginal),
           describeValue(Port, Each, ThePort)},
          0,
          std::pair(0.0, 0.0)};
    Mismatch &Found = *Result.Differs;
    ++Found.Count;
    double Size = std::max(std::abs(Each.Held[TheOriginal].number()),
                           std::abs(Each.Held[ThePort].number()));
    if (!Each.couldBeRounding())
      Found.Distance.reset();
    else if (Found.Distance)
      Found.Distance = {std::max(Found.Distance->first, Each.gap() / Size),
                        std::max(Found.Distance->second, Each.gap())};
    return How == CountAll;
  });
  return Result;
}

} // namespace gpuport

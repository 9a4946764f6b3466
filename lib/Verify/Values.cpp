#include "Verify/Values.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

#include <cfloat>
#include <cmath>
#include <cstring>

using namespace llvm;

namespace gpuport {
namespace {

using abi::ValueKind;
using Span = Recording::Span;

constexpr size_t MostPairs = 1 << 20;

bool isFloat(ValueKind Kind) {
  return Kind >= ValueKind::Half && Kind <= ValueKind::Double;
}

bool isNumber(ValueKind Kind) {
  return Kind >= ValueKind::Int8 && Kind <= ValueKind::Double;
}

unsigned widthOf(ValueKind Kind) {
  switch (Kind) {
  case ValueKind::Int16:
  case ValueKind::Half:
  case ValueKind::BFloat:
    return 2;
  case ValueKind::Int32:
  case ValueKind::Float:
    return 4;
  case ValueKind::Int64:
  case ValueKind::Double:
  case ValueKind::Pointer:
    return 8;
  default:
    return 1;
  }
}

struct Value {
  Value(const Span &Data, uint64_t Index, ValueKind Kind) : Kind(Kind) {
    memcpy(&Bits, Data.Bytes + Index, widthOf(Kind));
  }

  int64_t integer() const { return SignExtend64(Bits, 8 * widthOf(Kind)); }

  double number() const {
    if (!isFloat(Kind))
      return double(integer());
    if (Kind == ValueKind::Double)
      return bit_cast<double>(Bits);
    if (Kind == ValueKind::Half)
      return APFloat(APFloat::IEEEhalf(), APInt(16, Bits)).convertToDouble();
    return bit_cast<float>(
        uint32_t(Kind == ValueKind::BFloat ? Bits << 16 : Bits));
  }

  /// An integer whose bits were stored as a float looks like this.
  bool isSubnormal() const {
    return Bits != 0 && Kind != ValueKind::Half &&
           std::abs(number()) < (Kind == ValueKind::Double ? DBL_MIN : FLT_MIN);
  }

  ValueKind Kind;
  uint64_t Bits = 0;
};

/// Calls \p Visit with each value that was stored as a number.
void forEachNumber(const Spans &Data, function_ref<void(const Value &)> Visit) {
  for (const Span &Part : Data)
    for (uint64_t At = 0; Part.Bytes && At < Part.Size;
         At += widthOf(Part.kindAt(At)))
      if (ValueKind Kind = Part.kindAt(At);
          isNumber(Kind) && At + widthOf(Kind) <= Part.Size)
        Visit(Value(Part, At, Kind));
}

std::string describePointer(const Recording &Run, uint64_t Address) {
  if (const Recording::Buffer *Target = Run.bufferAt(Address))
    return formatv("a pointer to byte {0} of {1}", Address - Target->Start,
                   describe(*Target));
  return Address ? "a pointer to the host's memory" : "a null pointer";
}

std::string describeValue(const Recording &Run, const Span &Data,
                          uint64_t Index, ValueKind Kind) {
  Value Held(Data, Index, Kind);
  if (Data.kindAt(Index) == ValueKind::Unwritten)
    return "never written";
  if (Kind == ValueKind::Pointer)
    return describePointer(Run, Held.Bits);
  if (!isFloat(Kind))
    return widthOf(Kind) == 1 ? std::to_string(Held.Bits)
                              : std::to_string(Held.integer());
  std::string Text;
  raw_string_ostream(Text) << format("%.*g", Kind == ValueKind::Double ? 17 : 9,
                                     Held.number());
  return Text;
}

/// One member of all the elements of an array.
struct Field {
  uint64_t Count = 0;
  /// The median magnitude, rounded down to a power of two.
  double Typical = 0;
  bool OnlyWholeNumbers = true;
  /// How many values passed only for being near zero.
  uint64_t Cancelled = 0;
};

bool isSmallWholeNumber(double Number) {
  return std::abs(Number) < 0x1p21 && Number == std::trunc(Number);
}

Field surveyField(const Spans &Data, ValueKind Kind, uint64_t Stride,
                  uint64_t Phase) {
  Field Result;
  std::map<int, uint64_t> Exponents;
  uint64_t Ranked = 0;
  for (const Span &Part : Data)
    for (uint64_t At = (Phase + Stride - Part.Offset % Stride) % Stride;
         Part.Bytes && At + widthOf(Kind) <= Part.Size; At += Stride) {
      if (Part.kindAt(At) == ValueKind::Unwritten)
        continue;
      Value Held(Part, At, Kind);
      ++Result.Count;
      Result.OnlyWholeNumbers &= isSmallWholeNumber(Held.number());
      if (std::isnormal(Held.number()) && !Held.isSubnormal()) {
        ++Exponents[std::ilogb(Held.number())];
        ++Ranked;
      }
    }
  uint64_t Below = 0;
  for (auto [Exponent, Count] : Exponents) {
    if (2 * Below < Ranked)
      Result.Typical = std::ldexp(1.0, Exponent);
    Below += Count;
  }
  return Result;
}

/// One comparison of two runs of bytes.
class Walk {
public:
  Walk(const ValueComparer &Context, const Spans &Whole,
       ValueComparer::Extent How)
      : Context(Context), Whole(Whole), How(How) {}

  void compare(const Span &A, const Span &B);
  bool isOver() const {
    return How == ValueComparer::StopAtFirst && Result.Differs;
  }

  ValueComparison Result;

private:
  uint64_t judge(const Span &A, const Span &B, uint64_t Index);
  ValueKind chooseKind(const Span &A, const Span &B, uint64_t Index) const;
  bool pointAlike(uint64_t A, uint64_t B) const;
  bool floatsAgree(const Value &A, const Value &B, uint64_t Offset);
  void noteMismatch(const Span &A, const Span &B, uint64_t Start,
                    ValueKind Kind);

  const ValueComparer &Context;
  const Spans &Whole;
  const ValueComparer::Extent How;
  /// Of the span being walked.
  const Layout *Declared = nullptr;
  std::map<std::pair<ValueKind, uint64_t>, Field> Fields;
};

bool isPlainlyEqual(const Span &A, const Span &B) {
  auto Holds = [](const Span &Data, ValueKind Kind) {
    return Data.Kinds ? memchr(Data.Kinds, int(Kind), Data.Size) != nullptr
                      : Data.OnlyKind == Kind;
  };
  return memcmp(A.Bytes, B.Bytes, A.Size) == 0 &&
         !Holds(A, ValueKind::Pointer) && !Holds(B, ValueKind::Unwritten);
}

void Walk::compare(const Span &A, const Span &B) {
  if (!A.Bytes || !B.Bytes) {
    Result.Unknown |= !A.Digest || A.Digest != B.Digest;
    return;
  }
  if (isPlainlyEqual(A, B))
    return;
  bool Typed = false;
  for (uint64_t Index = 0; Index < A.Size && !isOver();) {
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
  ValueKind Stored = A.kindAt(Index) > ValueKind::Bytes
                         ? A.kindAt(Index)
                         : std::max(B.kindAt(Index), ValueKind::Bytes);
  if (!Declared || isFloat(Stored) || Stored == ValueKind::Pointer)
    return Stored;
  // A float may have been moved, or exchanged atomically, as an integer.
  ValueKind Member = (*Declared)[(A.Offset + Index) % Declared->size()];
  bool IsInteger = isNumber(Member) && !isFloat(Member);
  return Stored != ValueKind::Bytes && (IsInteger || Member == ValueKind::Bytes)
             ? Stored
             : Member;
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
  if (std::optional<uint64_t> Word = StartOf(ValueKind::Pointer);
      Word && !isFloat(Kind) &&
      Context.Original.isAddress(Value(A, *Word, ValueKind::Pointer).Bits) &&
      Context.Port.isAddress(Value(B, *Word, ValueKind::Pointer).Bits))
    Kind = ValueKind::Pointer;
  if (!StartOf(Kind))
    Kind = ValueKind::Bytes;
  uint64_t Start = *StartOf(Kind);

  Value First(A, Start, Kind), Second(B, Start, Kind);
  bool BothWritten = A.kindAt(Index) != ValueKind::Unwritten &&
                     B.kindAt(Index) != ValueKind::Unwritten;
  bool Agree =
      BothWritten &&
      (Kind == ValueKind::Pointer
           ? pointAlike(First.Bits, Second.Bits)
           : isFloat(Kind) && floatsAgree(First, Second, A.Offset + Start));
  if (!Agree)
    noteMismatch(A, B, Start, Kind);
  return Start + widthOf(Kind);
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
  if (InA->Name == InB->Name)
    return true;
  // The port may have renamed the buffer, but not if it has that name too.
  return InA->Size == InB->Size &&
         none_of(make_second_range(Context.Port.Buffers),
                 [&](const Recording::Buffer &Other) {
                   return Other.Name == InA->Name;
                 });
}

bool Walk::floatsAgree(const Value &A, const Value &B, uint64_t Offset) {
  double X = A.number(), Y = B.number();
  if (X == Y || (std::isnan(X) && std::isnan(Y)))
    return true;
  if (!std::isfinite(X) || !std::isfinite(Y))
    return false;
  const Tolerance &Floats = Context.Floats;
  double Gap = std::abs(X - Y);
  double Relative = Floats.relativeFor(A.Kind == ValueKind::Double &&
                                               Context.Types.widensFloats()
                                           ? ValueKind::Float
                                           : A.Kind);
  uint64_t Stride = Declared
                        ? std::max<uint64_t>(Declared->size(), widthOf(A.Kind))
                        : widthOf(A.Kind);
  auto [Entry, IsNew] = Fields.try_emplace({A.Kind, Offset % Stride});
  Field &Peers = Entry->second;
  if (IsNew)
    Peers = surveyField(Whole, A.Kind, Stride, Offset % Stride);

  // Floats that count things are exact, unless the user says otherwise.
  bool IsCount = Peers.OnlyWholeNumbers && isSmallWholeNumber(Y) &&
                 widthOf(A.Kind) > 2 && !Floats.Relative;
  auto IsClose = [&] {
    return !A.isSubnormal() &&
           Gap <= Relative * std::max(std::abs(X), std::abs(Y));
  };
  // In a long array a few sums cancel to almost nothing, and keep the rounding
  // error of their terms.
  auto HasCancelled = [&] {
    if (Peers.Count < 32 || Gap > Relative * std::min(Peers.Typical, 16.0))
      return false;
    return ++Peers.Cancelled <= Peers.Count / 8;
  };
  if (Gap > Floats.Absolute && (IsCount || !(IsClose() || HasCancelled())))
    return false;
  Result.Passed.add(X, Y);
  Result.Passed.DoublesAsFloats |=
      A.Kind == ValueKind::Double && Relative > Floats.relativeFor(A.Kind) &&
      Gap > Floats.relativeFor(A.Kind) * std::max(std::abs(X), std::abs(Y));
  if (Result.Passed.Pairs.size() < MostPairs)
    Result.Passed.Pairs.insert({A.Bits, B.Bits});
  return true;
}

void Walk::noteMismatch(const Span &A, const Span &B, uint64_t Start,
                        ValueKind Kind) {
  if (!Result.Differs) {
    uint64_t Offset = A.Offset + Start;
    uint64_t Stride = Declared
                          ? std::max<uint64_t>(Declared->size(), widthOf(Kind))
                          : widthOf(Kind);
    std::string Element =
        formatv("{0}[{1}]", A.Of->Name.empty() ? "buffer" : A.Of->Name,
                Offset / Stride);
    if (Stride != widthOf(Kind))
      Element =
          formatv("the member at byte {0} of {1}", Offset % Stride, Element);
    Result.Differs = {A.Of,
                      Element,
                      describeValue(Context.Original, A, Start, Kind),
                      describeValue(Context.Port, B, Start, Kind),
                      0,
                      std::pair(0.0, 0.0)};
  }
  Mismatch &Found = *Result.Differs;
  ++Found.Count;
  double X = Value(A, Start, Kind).number(), Y = Value(B, Start, Kind).number(),
         Gap = std::abs(X - Y);
  if (!isFloat(Kind) || !std::isfinite(Gap) || Gap == 0)
    Found.Distance.reset();
  else if (Found.Distance)
    Found.Distance = {std::max(Found.Distance->first,
                               Gap / std::max(std::abs(X), std::abs(Y))),
                      std::max(Found.Distance->second, Gap)};
}

struct Reduction {
  explicit Reduction(const Spans &Data) {
    forEachNumber(Data, [&](const Value &Held) {
      Mixed |= Kind != ValueKind::Unwritten && Kind != Held.Kind;
      Kind = Held.Kind;
      OnlyWholeNumbers &= isSmallWholeNumber(Held.number());
      IntegerSum += Held.Bits;
      Sum += Held.number();
      Least = std::min(Least, Held.number());
      Greatest = std::max(Greatest, Held.number());
    });
    IntegerSum &= maskTrailingOnes<uint64_t>(8 * widthOf(Kind));
  }

  bool isComparableTo(const Reduction &Other) const {
    return !Mixed && !Other.Mixed && Kind == Other.Kind && isNumber(Kind);
  }

  ValueKind Kind = ValueKind::Unwritten;
  bool Mixed = false, OnlyWholeNumbers = true;
  uint64_t IntegerSum = 0;
  double Sum = 0, Least = HUGE_VAL, Greatest = -HUGE_VAL;
};

} // namespace

uint64_t sizeOf(ArrayRef<Span> Data) {
  uint64_t Size = 0;
  for (const Span &Part : Data)
    Size += Part.Size;
  return Size;
}

void Rounding::add(double Original, double Port) {
  double Gap = std::abs(Original - Port);
  if (Gap == 0)
    return;
  ++Count;
  SumOfSquares += Gap * Gap;
  LargestRelative = std::max(
      LargestRelative, Gap / std::max(std::abs(Original), std::abs(Port)));
}

void Rounding::merge(const Rounding &Other) {
  Count += Other.Count;
  DoublesAsFloats |= Other.DoublesAsFloats;
  SumOfSquares += Other.SumOfSquares;
  LargestRelative = std::max(LargestRelative, Other.LargestRelative);
  if (Pairs.size() < MostPairs)
    Pairs.insert_range(Other.Pairs);
}

std::string Mismatch::describe() const {
  return formatv("{0} is {1} in CUDA and {2} in HIP", Element, Original, Port);
}

ValueComparison ValueComparer::compare(const Spans &A, const Spans &B,
                                       Extent How) const {
  assert(sizeOf(A) == sizeOf(B));
  Walk Steps(*this, A, How);
  auto InA = A.begin(), InB = B.begin();
  uint64_t AtA = 0, AtB = 0;
  while (InA != A.end() && InB != B.end() && !Steps.isOver()) {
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
  return std::move(Steps.Result);
}

bool ValueComparer::haveEqualSums(const Spans &A, const Spans &B,
                                  Rounding &Passed) const {
  Reduction X(A), Y(B);
  if (!X.isComparableTo(Y))
    return false;
  if (!isFloat(X.Kind))
    return X.IntegerSum == Y.IntegerSum;
  bool AreCounts = X.OnlyWholeNumbers && Y.OnlyWholeNumbers && !Floats.Relative;
  double Relative = AreCounts ? 0 : Floats.relativeFor(X.Kind);
  if (!(std::abs(X.Sum - Y.Sum) <=
        std::max(Floats.Absolute, Relative * std::abs(X.Sum))))
    return false;
  // The host adds them up with rounding errors of its own.
  Passed.add(X.Sum, X.Sum == Y.Sum ? std::nextafter(Y.Sum, HUGE_VAL) : Y.Sum);
  return true;
}

SmallVector<double, 2> ValueComparer::sharedExtremes(const Spans &A,
                                                     const Spans &B) {
  Reduction X(A), Y(B);
  SmallVector<double, 2> Shared;
  // A zero is as likely to come from a block that had nothing to do.
  for (auto [InA, InB] :
       {std::pair(X.Least, Y.Least), {X.Greatest, Y.Greatest}})
    if (X.isComparableTo(Y) && InA == InB && InA != 0)
      Shared.push_back(InA);
  return Shared;
}

bool ValueComparer::arePermutations(const Spans &A, const Spans &B) {
  auto Fingerprint = [](const Spans &Data) {
    size_t Sum = 0;
    forEachNumber(Data, [&](const Value &Held) {
      Sum += hash_combine(Held.Kind, Held.Bits);
    });
    return Sum;
  };
  return countNumbers(A) > 1 && Fingerprint(A) == Fingerprint(B);
}

uint64_t ValueComparer::countNumbers(const Spans &Data) {
  uint64_t Count = 0;
  forEachNumber(Data, [&](const Value &) { ++Count; });
  return Count;
}

} // namespace gpuport

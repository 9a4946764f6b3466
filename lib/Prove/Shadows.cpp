#include "Prove/Shadows.h"

#include "Compare/DeviceValue.h"

using namespace llvm;

namespace gpuport {
namespace {

using proof::Shadow;
using proof::Sort;

/// Reads the shadows of some spans in order.
class Cursor {
public:
  Cursor(const Spans &Data, const Trace &From) : Rest(Data), From(From) {
    enter();
  }

  bool isAtEnd() const { return Rest.empty(); }
  Recording::Span place() const { return Rest.front().slice(Done, Size); }
  void advance(uint64_t Bytes) {
    Done += Bytes;
    if (Done < Rest.front().Size)
      return look();
    Rest = Rest.drop_front();
    enter();
  }

  /// The next \p Size bytes, as a number of \p Type.
  uint64_t valueAs(Sort Type, const proof::Field &Numbers) const {
    if (Held.isKnown())
      return Numbers.constant(DeviceValue::at(place().Bytes, kindOf(Type)).Bits,
                              Type);
    return Held.form() == Shadow::Bytes
               ? Numbers.variable(Held.Value, bytesOf(Type))
               : Held.Value;
  }
  bool canBe(Sort Type) const {
    return Size >= bytesOf(Type) &&
           (Held.form() != Shadow::Term || (IsAtStart && Held.sort() == Type));
  }

  bool IsMissing = false;
  /// One Term, or a run of Bytes or of Known bytes.
  Shadow Held = {};
  uint64_t Size = 0;

private:
  void enter() {
    Rest = Rest.drop_while([](const Recording::Span &S) { return !S.Size; });
    if (Rest.empty())
      return;
    std::optional<ArrayRef<proof::Cell>> Kept = From.cellsOf(Rest.front());
    IsMissing |= !Kept || !Rest.front().Bytes;
    Cells = Kept.value_or(ArrayRef<proof::Cell>());
    Cells = {partition_point(Cells,
                             [&](const proof::Cell &Each) {
                               return Each.Offset + Each.Size <=
                                      Rest.front().Offset;
                             }),
             Cells.end()};
    Done = 0;
    look();
  }

  void look() {
    uint64_t At = Rest.front().Offset + Done;
    Cells = Cells.drop_while(
        [&](const proof::Cell &Each) { return Each.Offset + Each.Size <= At; });
    Size = Rest.front().Size - Done;
    Held = {};
    if (Cells.empty())
      return;
    const proof::Cell &Next = Cells.front();
    Size =
        std::min(Size, Next.Offset + (Next.Offset > At ? 0 : Next.Size) - At);
    IsAtStart = Next.Offset == At;
    if (Next.Offset <= At)
      Held = Next.Held.form() == Shadow::Bytes
                 ? Next.Held.after(At - Next.Offset)
                 : Next.Held;
  }

  ArrayRef<Recording::Span> Rest;
  const Trace &From;
  ArrayRef<proof::Cell> Cells;
  uint64_t Done = 0;
  bool IsAtStart = false;
};

/// Pointers and padding are the plain comparison's business.
bool haveSameBits(const Recording::Span &A, const Recording::Span &B,
                  uint64_t Size) {
  if (memcmp(A.Bytes, B.Bytes, Size) == 0)
    return true;
  for (uint64_t At = 0; At < Size; ++At)
    if (A.Bytes[At] != B.Bytes[At] &&
        (A.kindAt(At) != B.kindAt(At) ||
         !is_contained({abi::ValueKind::Unwritten, abi::ValueKind::Pointer},
                       A.kindAt(At))))
      return false;
  return true;
}

ShadowComparison mismatch(const Cursor &A, const Cursor &B) {
  bool IsOriginals = A.Held.flags() & Shadow::Blocked;
  return {.Outcome = A.Held.isKnown() && B.Held.isKnown()
                         ? ShadowComparison::OtherBits
                     : IsOriginals || B.Held.flags() & Shadow::Blocked
                         ? ShadowComparison::Blocked
                         : ShadowComparison::OtherFormula,
          .Place = {A.place(), B.place()},
          .BlockedSide = IsOriginals ? TheOriginal : ThePort};
}

} // namespace

ShadowComparison compareShadows(const SpanPair &Data, const TracePair &Traces,
                                const proof::Field &Numbers) {
  ShadowComparison Found;
  Cursor A(Data[TheOriginal], *Traces[TheOriginal]),
      B(Data[ThePort], *Traces[ThePort]);
  while (!A.isAtEnd() || !B.isAtEnd()) {
    if (A.isAtEnd() || B.isAtEnd() || A.IsMissing || B.IsMissing)
      return {ShadowComparison::Missing};
    uint64_t Size = std::min(A.Size, B.Size);
    bool IsEqual = false;
    if (A.Held.form() == Shadow::Term || B.Held.form() == Shadow::Term) {
      Sort Type = (A.Held.form() == Shadow::Term ? A : B).Held.sort();
      Size = bytesOf(Type);
      IsEqual = A.canBe(Type) && B.canBe(Type) &&
                A.valueAs(Type, Numbers) == B.valueAs(Type, Numbers);
    } else if (A.Held.form() == B.Held.form()) {
      IsEqual = A.Held.isKnown() ? haveSameBits(A.place(), B.place(), Size)
                                 : A.Held.Value == B.Held.Value;
    }
    if (!IsEqual)
      return mismatch(A, B);
    if (A.Held.hash() != B.Held.hash() || A.Held.isKnown() != B.Held.isKnown())
      Found.How = std::max(Found.How,
                           (A.Held.flags() | B.Held.flags()) & Shadow::Rounded
                               ? Equality::AsRealNumbers
                               : Equality::Exact);
    A.advance(Size);
    B.advance(Size);
  }
  return Found;
}

ShadowComparison compareSums(const SpanPair &Data, const TracePair &Traces,
                             const proof::Field &Numbers) {
  std::array<Cursor, 2> Both = {Cursor(Data[0], *Traces[0]),
                                Cursor(Data[1], *Traces[1])};
  if (Both[0].isAtEnd() || Both[1].isAtEnd())
    return {ShadowComparison::Missing};
  ShadowComparison Unequal = mismatch(Both[0], Both[1]);
  Sort Type = Both[0].Held.sort();
  if (Both[0].Held.form() != Shadow::Term)
    return Unequal;
  std::array<uint64_t, 2> Sums = {};
  for (auto [Side, Sum] : zip_equal(Both, Sums))
    for (; !Side.isAtEnd(); Side.advance(bytesOf(Type))) {
      if (Side.IsMissing || !Side.canBe(Type))
        return Unequal;
      Sum = Numbers.add(Sum, Side.valueAs(Type, Numbers));
    }
  return Sums[0] == Sums[1]
             ? ShadowComparison{.How = isReal(Type) ? Equality::AsRealNumbers
                                                    : Equality::Exact}
             : Unequal;
}

} // namespace gpuport

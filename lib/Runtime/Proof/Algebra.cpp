#include "Runtime/Proof/Algebra.h"

namespace gpuport::proof {

/// What tells apart the functions that the algebra makes up for itself.
enum Symbol : uint64_t {
  Reinterpreted = 1,
  Joined,
  Chosen,
  Below,
  Zero,
};

Sort integerOf(unsigned Bytes) { return Sort(std::bit_width(Bytes)); }

Shadow Algebra::convert(Shadow X, Sort Type) {
  auto Make = [&](uint64_t Hash, uint64_t Value) {
    return Shadow::make(Shadow::Term, Type, X.flags(), Hash, Value);
  };
  if (X.isKnown())
    return Make(mix(X.Value, uint64_t(Type)), Numbers.constant(X.Value, Type));
  if (X.form() == Shadow::Pair) {
    Pieces::Halves Both = Cuts.halvesOf(X);
    Shadow Low = term(Both.Low, integerOf(Both.Size));
    Shadow High = term(Both.High, integerOf(Both.Size));
    return Make(mix(Joined, Low.hash(), High.hash()),
                Numbers.random(Joined, Type, Low.Value, High.Value));
  }
  uint64_t Value =
      X.form() == Shadow::Group ? Grouped.valueOf(X.Value) : X.Value;
  if (!X.isPart() && X.sort() == Type)
    return Make(X.hash(), Value);
  // The low bytes of a sum or product follow from those of its operands.
  bool IsTruncation = X.isPart() && X.offset() == 0 && !isReal(X.sort()) &&
                      !isReal(Type) && Type != Sort::Bool;
  return Make(mix(X.hash(), X.offset(), uint64_t(Type)),
              IsTruncation ? Value
                           : Numbers.random(Reinterpreted, X.sort(), Type,
                                            X.offset(), Value));
}

uint64_t Algebra::hashOf(Shadow X, Sort Type) {
  return (isGroup(X, Type) ? X : term(X, Type)).hash();
}

uint64_t Algebra::quickValueOf(Shadow X, Sort Type) {
  return isGroup(X, Type) ? Grouped.quickValueOf(X.Value) : term(X, Type).Value;
}

void Algebra::noteThreshold(Shadow X, Sort Type) {
  constexpr size_t Most = 64;
  if (X.isKnown() && Thresholds.size() < Most)
    Thresholds.emplace(Type, X.Value);
}

uint64_t Algebra::isLess(Shadow A, Shadow B, Sort Type, bool IsUnsigned) {
  if (!isReal(Type) && Type != Sort::Bool && A.isKnown() && !B.isKnown()) {
    // "3 < x" is "not x < 4".
    uint64_t Highest = lowBytes(~uint64_t{0}, bytesOf(Type)) >> !IsUnsigned;
    Shadow Next = Shadow::known(lowBytes(A.Value + 1, bytesOf(Type)));
    return A.Value == Highest
               ? 0
               : Numbers.subtract(Numbers.one(),
                                  isLess(B, Next, Type, IsUnsigned));
  }
  uint64_t X = quickValueOf(A, Type), Y = quickValueOf(B, Type);
  if (X == Y)
    return 0;
  // The difference of integers can overflow.
  return isReal(Type) ? Numbers.random(Below, Type, Numbers.subtract(X, Y))
                      : Numbers.random(Below, Type, IsUnsigned, X, Y);
}

uint64_t Algebra::compare(const Step &What, Shadow A, Shadow B) {
  noteThreshold(A, What.Left);
  noteThreshold(B, What.Left);
  if (What.Flags & IsSwapped)
    std::swap(A, B);
  uint64_t Holds = 0;
  if (What.Means == Meaning::Less) {
    Holds = isLess(A, B, What.Left, What.Flags & IsUnsigned);
  } else {
    uint64_t Gap = Numbers.subtract(quickValueOf(A, What.Left),
                                    quickValueOf(B, What.Left));
    Holds = Numbers.random(Zero, What.Left, Numbers.multiply(Gap, Gap));
  }
  return What.Flags & IsInverted ? Numbers.subtract(Numbers.one(), Holds)
                                 : Holds;
}

static bool isInfiniteOrNan(Shadow X, Sort Type) {
  return X.isKnown() && isReal(Type) && !ExactFloat::of(X.Value, Type);
}

uint64_t Algebra::calculate(const Step &What, Shadow A, Shadow B) {
  uint64_t X = term(A, What.Left).Value, Y = term(B, What.Right).Value;
  bool IsFinite =
      !isInfiniteOrNan(A, What.Left) && !isInfiniteOrNan(B, What.Right);
  switch (IsFinite ? What.Means : Meaning::Opaque) {
  case Meaning::Add:
    return Numbers.add(X, Y);
  case Meaning::Subtract:
    return Numbers.subtract(X, Y);
  case Meaning::Multiply:
  case Meaning::And:
    return Numbers.multiply(X, Y);
  case Meaning::Or:
    return Numbers.subtract(Numbers.add(X, Y), Numbers.multiply(X, Y));
  case Meaning::Xor: {
    uint64_t Both = Numbers.multiply(X, Y);
    return Numbers.subtract(Numbers.add(X, Y), Numbers.add(Both, Both));
  }
  case Meaning::Negate:
    return Numbers.subtract(0, X);
  case Meaning::Count:
    return X;
  case Meaning::Divide:
    if (Y)
      return Numbers.multiply(X, Numbers.inverse(Y));
    break;
  case Meaning::ShiftLeft:
    if (B.isKnown() && B.Value < uint64_t{8} * bytesOf(What.Left))
      return Numbers.multiply(X, Numbers.powerOfTwo(int(B.Value)));
    break;
  default:
    break;
  }
  return Numbers.random(What.Name, X, Y);
}

Shadow Algebra::group(GroupKind Kind, Shadow A, Shadow B, uint64_t Hash) {
  using Member = Groups::Member;
  auto MemberOf = [&](Shadow X) -> Member {
    if (X.isKnown()) {
      noteThreshold(X, Kind.Type);
      return {Member::Constant, X.Value};
    }
    if (isGroup(X, Kind.Type))
      return {Member::Group, X.Value};
    return {Member::Element, term(X, Kind.Type).Value};
  };
  Member Whole = Grouped.combine(Kind, MemberOf(A), MemberOf(B));
  return Shadow::make(Whole.Form == Member::Group ? Shadow::Group
                                                  : Shadow::Term,
                      Kind.Type, A.flags() | B.flags(), Hash, Whole.Value);
}

static bool isNan(Shadow X, Sort Type) {
  return isInfiniteOrNan(X, Type) && !ExactFloat::of(X.Value - 1, Type);
}

Shadow Algebra::applyAny(const Step &What, Shadow A, Shadow B) {
  using enum Meaning;
  bool IsLogic = What.Result == Sort::Bool && What.Left == Sort::Bool;
  if (IsLogic && (A.isKnown() || B.isKnown()) &&
      What.Means == ((A.isKnown() ? A : B).Value ? Or : And))
    return {};
  if (What.Means < Less) {
    A = A.isKnown() ? A : term(A, What.Left);
    B = B.isKnown() ? B : term(B, What.Right);
  }
  uint64_t First = hashOf(A, What.Left), Second = hashOf(B, What.Right);
  if (What.Flags & Commutes && First > Second)
    std::swap(First, Second);
  uint64_t Hash = mix(What.Name ^ First, Second);
  uint64_t Flags = A.flags() | B.flags();
  GroupKind Kind = {What.Means, What.Result, bool(What.Flags & IsUnsigned)};

  if (What.Means == Less || What.Means == Equal)
    return Shadow::make(Shadow::Term, Sort::Bool, Flags, Hash,
                        compare(What, A, B));
  if (What.Means >= Greatest && !IsLogic && !isNan(A, What.Left) &&
      !isNan(B, What.Right))
    return group(Kind, A, B, Hash);
  if (What.Means == Absolute) {
    Kind.Means = Greatest;
    return group(Kind, A, {A.Tag, Numbers.subtract(0, A.Value)}, Hash);
  }
  if (isReal(What.Result) && What.Means != Negate)
    Flags |= Shadow::Rounded;
  return Shadow::make(Shadow::Term, What.Result, Flags, Hash,
                      calculate(What, A, B));
}

/// What choosing \p A where \p Condition holds amounts to, if it is the greater
/// or the lesser of the two.
std::optional<GroupKind> Algebra::findExtreme(uint64_t Condition, Shadow A,
                                              Shadow B, Sort Type) {
  if (Type == Sort::Bool || (A.isKnown() && B.isKnown()) || isNan(A, Type) ||
      isNan(B, Type))
    return std::nullopt;
  uint64_t Opposite = Numbers.subtract(Numbers.one(), Condition);
  auto Test = [&](Shadow X, Shadow Y,
                  bool IsUnsigned) -> std::optional<GroupKind> {
    uint64_t Under = isLess(X, Y, Type, IsUnsigned),
             Over = isLess(Y, X, Type, IsUnsigned);
    if (Condition == Under || Opposite == Over)
      return GroupKind{Meaning::Least, Type, IsUnsigned};
    if (Condition == Over || Opposite == Under)
      return GroupKind{Meaning::Greatest, Type, IsUnsigned};
    return std::nullopt;
  };
  if (std::optional<GroupKind> Found = Test(A, B, /*IsUnsigned=*/false))
    return Found;
  // A clamp tests the value itself, and not what its other limit has left of
  // it.
  Shadow Held = A.isKnown() ? B : A, Bound = A.isKnown() ? A : B;
  if (std::optional<Groups::Limited> Inner =
          Bound.isKnown() && isGroup(Held, Type) ? Grouped.limitOf(Held.Value)
                                                 : std::nullopt) {
    Shadow Plain =
        Shadow::make(Inner->Value.Form == Groups::Member::Group ? Shadow::Group
                                                                : Shadow::Term,
                     Type, 0, 0, Inner->Value.Value);
    std::optional<GroupKind> Outer =
        Test(A.isKnown() ? A : Plain, A.isKnown() ? Plain : B,
             Inner->Kind.IsUnsigned);
    if (Outer && Groups::commutes(*Inner, *Outer, Bound.Value))
      return Outer;
  }
  if (!isReal(Type))
    return Test(A, B, /*IsUnsigned=*/true);
  // A number is above its negative just if it is above zero.
  if (Numbers.add(quickValueOf(A, Type), quickValueOf(B, Type)) == 0)
    return Test(A, Shadow::known(0), /*IsUnsigned=*/false);
  return std::nullopt;
}

Shadow Algebra::choose(Shadow Condition, Shadow A, Shadow B, Sort Type) {
  if (A == B)
    return A;
  auto HasType = [&](Shadow X) {
    return (X.form() == Shadow::Term || X.form() == Shadow::Group) &&
           !X.isPart() && X.sort() != Sort::Bool &&
           !(X.flags() & Shadow::Unset);
  };
  if (HasType(A) || HasType(B))
    Type = (HasType(A) ? A : B).sort();
  Condition = term(Condition, Sort::Bool);
  uint64_t Hash =
      mix(Chosen, Condition.hash(), hashOf(A, Type), hashOf(B, Type));
  if (std::optional<GroupKind> Kind =
          findExtreme(Condition.Value, A, B, Type)) {
    Shadow Whole = group(*Kind, A, B, Hash);
    Whole.Tag |= Condition.flags();
    return Whole;
  }
  uint64_t X = term(A, Type).Value, Y = term(B, Type).Value;
  return Shadow::make(Shadow::Term, Type,
                      Condition.flags() | A.flags() | B.flags(), Hash,
                      Numbers.add(Y, Numbers.multiply(Condition.Value,
                                                      Numbers.subtract(X, Y))));
}

} // namespace gpuport::proof

#include "Runtime/Proof/Groups.h"

#include "Runtime/Proof/Pieces.h"

#include <utility>
#include <vector>

namespace gpuport::proof {

/// A number that sorts as the constant \p Bits does.
static uint64_t rankOf(uint64_t Bits, GroupKind Kind) {
  uint64_t Sign = uint64_t{1} << (8 * bytesOf(Kind.Type) - 1);
  if (isReal(Kind.Type) && Bits & Sign)
    return lowBytes(~Bits, bytesOf(Kind.Type));
  return Kind.IsUnsigned ? Bits : Bits ^ Sign;
}

static uint64_t combineConstants(GroupKind Kind, uint64_t A, uint64_t B) {
  switch (Kind.Means) {
  case Meaning::And:
    return A & B;
  case Meaning::Or:
    return A | B;
  case Meaning::Xor:
    return A ^ B;
  default:
    return (rankOf(A, Kind) < rankOf(B, Kind)) == (Kind.Means == Meaning::Least)
               ? A
               : B;
  }
}

/// Whether the constant \p Bits leaves every finite number as it is.
static bool isNeutral(GroupKind Kind, uint64_t Bits) {
  uint64_t All = lowBytes(~uint64_t{0}, bytesOf(Kind.Type));
  if (Kind.Means >= Meaning::And)
    return Bits == (Kind.Means == Meaning::And ? All : 0);
  if (!isReal(Kind.Type))
    return rankOf(Bits, Kind) == (Kind.Means == Meaning::Least ? All : 0);
  // The infinity, and the float next to it.
  auto IsFinite = [&](uint64_t Some) {
    return ExactFloat::of(Some, Kind.Type).has_value();
  };
  bool IsOutermost = IsFinite(Bits) ? !IsFinite(Bits + 1) : IsFinite(Bits - 1);
  return IsOutermost && (Bits > All / 2) == (Kind.Means == Meaning::Greatest);
}

std::optional<Groups::Limited> Groups::limitOf(uint64_t Group) const {
  const Node &Own = Nodes[Group];
  if (Own.Forms[1] != Member::Constant || Own.Kind.Means > Meaning::Least)
    return std::nullopt;
  return Limited{Own.Kind, {Own.Forms[0], Own.Values[0]}, Own.Values[1]};
}

bool Groups::commutes(const Limited &Inner, GroupKind Outer, uint64_t Bound) {
  return Outer.Means <= Meaning::Least && Outer.Means != Inner.Kind.Means &&
         Outer.Type == Inner.Kind.Type &&
         Outer.IsUnsigned == Inner.Kind.IsUnsigned &&
         combineConstants(Outer, Inner.Bound, Bound) == Inner.Bound;
}

Groups::Member Groups::combine(GroupKind Kind, Member A, Member B) {
  if (A.Form == Member::Constant)
    std::swap(A, B);
  if (B.Form == Member::Constant && isNeutral(Kind, B.Value))
    return A;
  // A clamp always takes its lower limit first.
  if (B.Form == Member::Constant && A.Form == Member::Group &&
      Kind.Means == Meaning::Greatest)
    if (std::optional<Limited> Inner = limitOf(A.Value);
        Inner && commutes(*Inner, Kind, B.Value))
      return combine(Inner->Kind, combine(Kind, Inner->Value, B),
                     {Member::Constant, Inner->Bound});
  Node New = {.Kind = Kind};
  auto AddBound = [&](uint64_t Bits) {
    New.Bound = New.HasBound ? combineConstants(Kind, New.Bound, Bits) : Bits;
    New.HasBound = true;
  };
  for (unsigned Index : {0, 1}) {
    Member Own = Index ? B : A;
    if (Own.Form == Member::Group && Nodes[Own.Value].Kind != Kind)
      Own = {Member::Element, valueOf(Own.Value)};
    New.Forms[Index] = Own.Form;
    New.Values[Index] = Own.Value;
    if (Own.Form == Member::Constant) {
      AddBound(Own.Value);
    } else if (Own.Form == Member::Element) {
      New.Sum = Numbers.add(New.Sum, Numbers.random(Own.Value));
    } else {
      const Node &Old = Nodes[Own.Value];
      New.Sum = Numbers.add(New.Sum, Old.Sum);
      if (Old.HasBound)
        AddBound(Old.Bound);
    }
  }
  constexpr unsigned VisitsForEach = 8;
  Budget += VisitsForEach;
  Nodes.push_back(New);
  return {Member::Group, Nodes.size() - 1};
}

uint64_t Groups::seal(const Node &Whole, uint64_t Sum) const {
  return Numbers.random(Sum, Whole.Kind.Means, Whole.Kind.Type,
                        Whole.Kind.IsUnsigned, Whole.HasBound, Whole.Bound);
}

uint64_t Groups::quickValueOf(uint64_t Group) const {
  return seal(Nodes[Group], Nodes[Group].Sum);
}

uint64_t Groups::valueOf(uint64_t Group) {
  Node &Whole = Nodes[Group];
  if (Whole.Exact)
    return Whole.Exact;
  if (Whole.Kind.Means == Meaning::Xor || !Budget)
    return Whole.Exact = quickValueOf(Group);

  ++Visits;
  std::vector<uint64_t> Elements, Pending = {Group};
  while (!Pending.empty()) {
    Node &Next = Nodes[Pending.back()];
    Pending.pop_back();
    if (std::exchange(Next.VisitedIn, Visits) == Visits)
      continue;
    Budget -= Budget > 0;
    for (unsigned Index : {0, 1})
      if (Next.Forms[Index] != Member::Constant)
        (Next.Forms[Index] == Member::Group ? Pending : Elements)
            .push_back(Next.Values[Index]);
  }
  std::ranges::sort(Elements);
  Elements.erase(std::ranges::unique(Elements).begin(), Elements.end());
  if (Elements.size() == 1 && !Whole.HasBound)
    return Whole.Exact = Elements.front();
  uint64_t Sum = 0;
  for (uint64_t Element : Elements)
    Sum = Numbers.add(Sum, Numbers.random(Element));
  return Whole.Exact = seal(Whole, Sum);
}

} // namespace gpuport::proof

// A result whose terms cancel keeps their rounding errors, which are large
// beside itself; so does a double that was computed from floats. The original
// runs again with its floats rounded up, and then down. A value passes if it
// differs no farther than it moves there, and by no more than the tolerance of
// a usual value beside it.

#include "Compare/Spread.h"

#include <cmath>

using namespace llvm;

namespace gpuport {
namespace {

using abi::ValueKind;

/// Both sides have rounding errors, and they may point apart.
constexpr double Margin = 2;

/// The medians of the values of one kind in a result.
struct Peers {
  /// Of those that move: a sentinel says nothing of the others' terms.
  double Size = 0;
  double Move = 0;
};

double medianOf(std::vector<double> All) {
  if (All.empty())
    return 0;
  std::ranges::nth_element(All, All.begin() + All.size() / 2);
  return All[All.size() / 2];
}

Peers survey(const Spans &Data, ValueKind Kind, const Spread &Roundings) {
  std::vector<double> Sizes, Moves;
  forEachAs(Data, Kind, [&](const Recording::Span &Place, DeviceValue Held) {
    ValueKind Stored = Place.kindAt(0);
    if ((Stored != Kind && isFloat(Stored)) || !std::isfinite(Held.number()))
      return;
    Moves.push_back(Roundings.of(Place, Kind));
    if (Moves.back() > 0)
      Sizes.push_back(std::abs(Held.number()));
  });
  return {medianOf(std::move(Sizes)), medianOf(std::move(Moves))};
}

void settle(ResultPair &Pair, const Spread &Roundings, OpenComparison &Case) {
  std::map<ValueKind, Peers> ByKind;
  Pair.forEachOpen(*Case.Values, [&](const Unequal &Each) {
    if (isFloat(Each.kind()) && !ByKind.contains(Each.kind()))
      ByKind[Each.kind()] =
          survey(Pair.Of[Roundings.Side]->used(), Each.kind(), Roundings);
  });
  const Tolerance &Floats = Case.Allowed.Floats;
  uint64_t Before = Pair.Differs->Count;
  Pair.Excuses.emplace_back([ByKind, Roundings, &Floats](const Unequal &Each) {
    auto Found = ByKind.find(Each.kind());
    if (!Each.couldBeRounding() || Found == ByKind.end())
      return false;
    // Only the original can show that its doubles are no better than floats.
    ValueKind As =
        Each.kind() == ValueKind::Double && Roundings.Side == TheOriginal
            ? ValueKind::Float
            : Each.kind();
    return Each.gap() <= Margin * Roundings.of(Each) &&
           Each.gap() <=
               Floats.relativeFor(As) *
                   std::max(Found->second.Size,
                            std::abs(Each.Held[TheOriginal].number()));
  });
  Pair.recount(*Case.Values);
  if (uint64_t Passed = Before - (Pair.Differs ? Pair.Differs->Count : 0))
    Case.allow("cancellation",
               countOf(Passed, "float") + " of " + Pair.subject() +
                   " differed beyond the tolerance, but no farther than they "
                   "move when the kernels round up or down");
  if (!Pair.Differs)
    return;

  // A float can stay put in both runs by chance, and so can an integer that is
  // made from floats.
  bool FloatsFit = true;
  uint64_t Others = 0, Moved = 0;
  Pair.forEachOpen(*Case.Values, [&](const Unequal &Each) {
    double Far = Roundings.of(Each);
    if (Each.couldBeRounding()) {
      FloatsFit &=
          Each.gap() <= Margin * std::max(Far, ByKind[Each.kind()].Move);
      return;
    }
    ++Others;
    Moved += isFloat(Each.kind()) ? std::isinf(Far) : Far > 0;
  });
  if (FloatsFit && 2 * Moved >= Others)
    Pair.doubt("other rounding alone moves it about as far");
}

} // namespace

void tryCancellation(OpenComparison &Case) {
  std::vector<ResultPair *> Open = Case.openResults();
  erase_if(Open, [](const ResultPair *Pair) { return !Pair->Shape.empty(); });
  if (Open.empty())
    return;
  Spread Roundings(Case, otherRoundings());
  for (ResultPair *Pair : Open)
    if (Roundings.moves(*Pair))
      settle(*Pair, Roundings, Case);
}

} // namespace gpuport

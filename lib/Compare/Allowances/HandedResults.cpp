// Device results that differ by rounding make the host print other numbers,
// and a small one, such as the error against a reference, by any factor. The
// port runs again, and its host code is handed the original's results. What it
// then prints as the original does passes, if rounding is seen to move it so
// far: a small step of the wrong sign is within the tolerance too.

#include "Compare/Spread.h"

#include <cmath>

using namespace llvm;

namespace gpuport {

static bool isOfHost(const OutputPair &Output, const Gap &) {
  return Output.Kind != Difference::DeviceOutput;
}

static void addOriginalValues(const ResultPair &Pair,
                              const ValueComparer &Values, PatchList &Into) {
  for (const SpanPair &Data : Pair.Parts)
    Values.forEachUnequal(Data, [&](const Unequal &Each) {
      if (Each.kind() != abi::ValueKind::Pointer)
        Into.add(Each.Place[ThePort], Each.Held[TheOriginal]);
      return true;
    });
}

namespace {

/// Whether rounding accounts for the size of a gap.
class RoundingTest {
public:
  explicit RoundingTest(OpenComparison &Case) : Case(Case) {}

  bool explains(const OutputPair &Output, const Gap &Open) {
    if (Output.isText() && !std::isfinite(Open.distance()))
      return false;
    if (Open.IsClose || (Open.isFloat() && Open.isLastDigit()))
      return true;
    // The host adds partial results with rounding errors of its own.
    if (!Case.Common[ThePort].empty() && Open.isFloat())
      return true;
    if (!Roundings)
      Roundings.emplace(Case, otherRoundings());
    // Two runs show only roughly how far a number can move.
    constexpr double Margin = 4;
    double Far = Roundings->of(Output, Open);
    if (Output.isText() ? Open.distance() <= Margin * Far : Far > 0)
      return true;
    if (!Borrowing &&
        (Borrowing = Case.Sides[ThePort]->rerun({.OriginalMaths = true})))
      WithSameMaths.emplace(
          Case.compareOutputs(Case.Sides[TheOriginal]->Seen, *Borrowing),
          TheOriginal);
    return WithSameMaths && !WithSameMaths->find(Output, Open, TheOriginal);
  }

private:
  OpenComparison &Case;
  std::optional<Spread> Roundings;
  std::shared_ptr<const Observation> Borrowing;
  std::optional<GapFinder> WithSameMaths;
};

} // namespace

void tryHandedResults(OpenComparison &Case) {
  constexpr StringLiteral Follows =
      "it may follow from a device result that is in doubt";
  if (!Case.Results || !Case.hasOpenGap(isOfHost))
    return;
  PatchList ForPort = Case.Common[ThePort];
  bool HasDoubtful = false, CanHandAll = true;
  for (const ResultPair &Pair : Case.Results->Pairs) {
    if (Pair.State == Standing::Counts)
      continue;
    bool IsInDoubt = Pair.State == Standing::Doubtful && !Pair.agrees();
    HasDoubtful |= IsInDoubt;
    CanHandAll &= !Pair.Unknown && (!IsInDoubt || Pair.Shape.empty());
    addOriginalValues(Pair, *Case.Values, ForPort);
  }
  std::shared_ptr<const Observation> Original, Port;
  if (!Case.Common[TheOriginal].empty())
    Original = Case.Sides[TheOriginal]->rerun(
        {.Patches = Case.Common[TheOriginal].bytes()});
  if (!ForPort.empty())
    Port = Case.Sides[ThePort]->rerun({.Patches = ForPort.bytes()});
  if (Port) {
    GapFinder Left(Case.compareOutputs(Original ? *Original
                                                : Case.Sides[TheOriginal]->Seen,
                                       *Port),
                   TheOriginal);
    RoundingTest Rounding(Case);
    Case.allowGaps(
        "handed-results",
        "numbers differ that are equal once both hosts get the same device "
        "results",
        [&](const OutputPair &Output, Gap &Open) {
          if (!isOfHost(Output, Open) || Left.find(Output, Open, TheOriginal))
            return false;
          if (!HasDoubtful && Open.IsNumber && Rounding.explains(Output, Open))
            return true;
          // An answer whose own check fails is wrong, however narrowly.
          if (HasDoubtful)
            doubt(Open, Follows);
          else if (Open.IsNumber || !Case.Allowed.IsIndependent)
            doubt(Open, "only because the host code magnifies a difference of "
                        "its device results that is within the tolerance");
          return false;
        });
  }
  if (!CanHandAll)
    Case.forEachOpenGap([&](OutputPair &Output, Gap &Open) {
      if (isOfHost(Output, Open) &&
          (Open.IsNumber || !Case.Allowed.IsIndependent))
        doubt(Open, Follows);
    });
}

} // namespace gpuport

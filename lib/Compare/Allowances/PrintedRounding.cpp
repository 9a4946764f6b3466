// Printed floats that no host can be handed: those that kernels print, and
// those of a side that has its own host code or ran on a real GPU. One side
// runs again with its floats rounded up, and then down. A last digit that turns
// there may differ. A number that moves as far as it differs is in doubt.

#include "Compare/Spread.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;

namespace gpuport {

void tryPrintedRounding(OpenComparison &Case) {
  bool WasHanded = Case.Results && !Case.Allowed.IsIndependent;
  auto Applies = [&](const OutputPair &Output, const Gap &Open) {
    return Open.isFloat() &&
           (!WasHanded || Output.Kind == Difference::DeviceOutput);
  };
  if (Case.hasOpenGap(Applies)) {
    Spread Roundings(Case, otherRoundings());
    Case.allowGaps(
        "printed-rounding",
        "a last digit differs that also turns when the kernels round up or "
        "down",
        [&](const OutputPair &Output, Gap &Open) {
          double Far = Applies(Output, Open) ? Roundings.of(Output, Open) : 0;
          if (!std::isfinite(Far) || !(Open.distance() <= 2 * Far))
            return false;
          if (Open.isLastDigit() &&
              (Roundings.Side == TheOriginal || !Case.Allowed.IsIndependent))
            return true;
          doubt(Open, "other rounding alone moves it about as far");
          return false;
        });
  }
  StringRef Close = Case.Shown.keep(
      "by little: the host code computes in another way or precision" +
      Case.Allowed.suggest("tolerance",
                           formatv("{0:e0}", Case.Allowed.Floats.relativeFor(
                                                 abi::ValueKind::Float))));
  if (Case.openResults().empty())
    Case.forEachOpenGap([&](OutputPair &, Gap &Open) {
      if (Open.IsClose)
        doubt(Open, Close);
    });
}

} // namespace gpuport

// The threads of a launch may print in any order, unless barriers make them
// take turns. If the port prints the same in another order, the original runs
// in other legal orders. Its own order must change there.

#include "Compare/Spread.h"

using namespace llvm;

namespace gpuport {

static std::vector<StringRef> printsOf(const Recording &Run,
                                       const Rules &Allowed) {
  std::vector<StringRef> Texts;
  for (const Recording::Print &Call : Run.Prints)
    if (!Allowed.ignoresLine(Call.Text))
      Texts.push_back(Call.Text);
  return Texts;
}

void tryPrintingOrder(OpenComparison &Case) {
  if (!Case.Values || Case.deviceDiffers())
    return;
  std::vector<StringRef> A = printsOf(Case.Values->Original, Case.Allowed),
                         B = printsOf(Case.Values->Port, Case.Allowed);
  if (A == B ||
      std::multiset(A.begin(), A.end()) != std::multiset(B.begin(), B.end()))
    return;
  Spread Orders(Case, otherOrders(), TheOriginal);
  if (Orders.Runs.empty() || any_of(Orders.Runs, [&](const auto &Run) {
        return printsOf(*Run->Record, Case.Allowed) != A;
      }))
    return;
  Case.Found.Differences.push_back(
      {Difference::DeviceOutput, ("the kernels print the same in another "
                                  "order, though their threads take "
                                  "turns in " +
                                  Case.Names[TheOriginal])
                                     .str()});
}

} // namespace gpuport

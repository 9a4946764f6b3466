// The threads of a launch may print in any order, but barriers can make some
// lines come before others. If the port prints the same in another order, the
// original runs in other legal orders. Wherever all of its runs have printed
// the same lines so far, so must the port.

#include "Compare/Align.h"
#include "Compare/Spread.h"
#include "llvm/ADT/Hashing.h"

using namespace llvm;

namespace gpuport {

/// After each line that a thread completes, a digest of all the lines so far,
/// in any order.
static std::vector<size_t> progressOf(const Recording &Run,
                                      const Rules &Allowed) {
  std::vector<size_t> Digests = {0};
  std::map<std::pair<uint64_t, uint64_t>, std::string> Begun;
  for (const Recording::Print &Call : Run.Prints)
    for (StringRef Part : splitLines(Call.Text)) {
      std::string Text =
          std::move(Begun[{Call.Launch, Call.Thread}].append(Part));
      Begun.erase({Call.Launch, Call.Thread});
      if (!Part.ends_with('\n'))
        Begun[{Call.Launch, Call.Thread}] = std::move(Text);
      else if (!Allowed.ignoresLine(Text))
        Digests.push_back(Digests.back() + hash_value(Text));
    }
  return Digests;
}

void tryPrintingOrder(OpenComparison &Case) {
  if (!Case.Values || Case.deviceDiffers())
    return;
  std::vector<size_t> A = progressOf(Case.Values->Original, Case.Allowed),
                      B = progressOf(Case.Values->Port, Case.Allowed);
  if (A == B || A.size() != B.size() || A.back() != B.back())
    return;
  Spread Orders(Case, otherOrders(), TheOriginal);
  if (Orders.Runs.empty())
    return;
  // What moves in any order is open, and so counts as the port's.
  std::vector<size_t> Fixed = A;
  for (const auto &Run : Orders.Runs) {
    std::vector<size_t> Other = progressOf(*Run->Record, Case.Allowed);
    Other.resize(A.size());
    for (auto [Kept, Own, Moved, Ported] : zip_equal(Fixed, A, Other, B))
      if (Moved != Own)
        Kept = Ported;
  }
  if (Fixed != B)
    Case.Found.Differences.push_back(
        {Difference::DeviceOutput, ("the kernels print the same in another "
                                    "order, though their threads take "
                                    "turns in " +
                                    Case.Names[TheOriginal])
                                       .str()});
}

} // namespace gpuport

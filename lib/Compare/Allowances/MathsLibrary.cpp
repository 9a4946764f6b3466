// Each vendor's maths functions round in their own way, and a result that
// cancels, as 1 + erf(x) does, magnifies that. The port runs again with the
// original's functions, and the whole comparison is made anew with that run.

#include "Compare/Diff.h"
#include "Compare/OpenComparison.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;

namespace gpuport {
namespace {

/// How many things of the device's work are not settled.
uint64_t countOpen(OpenComparison &Case) {
  uint64_t Open = Case.Found.Doubts.size();
  for (const ResultPair &Pair : Case.Results->Pairs)
    Open += Pair.Unknown + !Pair.Uncompared.empty() + !Pair.Shape.empty() +
            (Pair.Differs ? Pair.Differs->Count : 0);
  Case.forEachOpenGap([&](OutputPair &Output, Gap &) {
    Open += Output.Kind == Difference::DeviceOutput;
  });
  return Open;
}

bool isOnDevice(const Difference &Each) {
  return Each.Kind == Difference::DeviceResult ||
         Each.Kind == Difference::DeviceOutput;
}

/// Rounding does not make a number of what is none.
bool onlyOneHasNan(OpenComparison &Case) {
  bool Found = false;
  for (const ResultPair *Pair : Case.openResults())
    Pair->forEachOpen(*Case.Values, [&](const Unequal &Each) {
      Found |= std::isnan(Each.Held[TheOriginal].number()) !=
               std::isnan(Each.Held[ThePort].number());
    });
  return Found || Case.hasOpenGap([](const OutputPair &, const Gap &Open) {
    return Open.isFloat() && std::isnan(Open.distance());
  });
}

/// The port that users run has its own functions, so what its host then says
/// must be the same but for numbers.
void checkReaction(OpenComparison &Case, const Observation &Borrowing,
                   Comparison &Into) {
  Outputs Changed = Case.compareOutputs(Borrowing, Case.Sides[ThePort]->Seen);
  for (const OutputPair &Output : Changed.Differing) {
    std::vector<const Gap *> Words;
    for (const Gap &Each : Output.Gaps)
      if (!Each.IsNumber)
        Words.push_back(&Each);
    if (!Words.empty())
      Into.Doubts.push_back(
          {Output.Kind,
           formatv(
               "with its own maths functions, {0} changes more than numbers "
               "in {1} (- with the original's, + with its own)",
               Case.Names[ThePort], Output.What),
           showGaps(Output, Words)});
  }
}

} // namespace

void tryMathsLibrary(OpenComparison &Case) {
  if (!Case.Results)
    return;
  bool IsOpen = Case.deviceDiffers() || !Case.Found.Doubts.empty() ||
                any_of(Case.Results->Pairs, [](const ResultPair &Pair) {
                  return Pair.Unknown || !Pair.Uncompared.empty();
                });
  if (!IsOpen || onlyOneHasNan(Case))
    return;
  ComparedRun &Port = *Case.Sides[ThePort];
  auto Borrowing = Port.rerun({.OriginalMaths = true});
  if (!Borrowing || !Borrowing->Record->Complete ||
      Borrowing->Run.Verdict == RunVerdict::Unsupported)
    return;
  ComparedRun Changed(Port.Name, *Borrowing, [&](RunVariant Variant) {
    return std::exchange(Variant.OriginalMaths, true) ? nullptr
                                                      : Port.rerun(Variant);
  });
  OpenComparison Anew(*Case.Sides[TheOriginal], Changed, Case.Options);
  // Unless the functions account for something, they are not the cause.
  if (Case.resultsAgree(Port.Seen, *Borrowing) &&
      countOpen(Anew) >= countOpen(Case))
    return;
  Anew.settle();
  Comparison Found = Anew.conclude();
  if (any_of(Found.Differences, isOnDevice))
    return;
  std::string Example;
  for (const ResultPair *Pair : Case.openResults())
    if (Pair->Differs && Example.empty())
      Example = Pair->Differs->describe(Case.Names) + ", but ";
  Found.Allowances.insert(
      Found.Allowances.begin(),
      {"maths-library",
       Example + "the two sides' maths functions and fused multiplications "
                 "round differently: "
                 "the comparison is of a run of the port with the original's"});
  checkReaction(Case, *Borrowing, Found);
  Case.Replacement = std::move(Found);
}

} // namespace gpuport

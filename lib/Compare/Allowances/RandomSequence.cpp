// Two libraries of random numbers give other sequences for the same seed. Each
// side runs again with another seed. What changes there cannot be compared, so
// it is in doubt; what does not still counts.

#include "Compare/Spread.h"

using namespace llvm;

namespace gpuport {

void tryRandomSequence(OpenComparison &Case) {
  constexpr StringLiteral Reason =
      "it also changes with the seed of the random numbers";
  if (Case.openResults().empty() && !Case.hasOpenGap())
    return;
  // An original that draws no random numbers excuses nothing.
  Spread Original(Case, RunVariant{.Reseeded = true}, TheOriginal);
  if (Original.Runs.empty())
    return;
  // A count can come out the same for another seed, but seldom twice.
  Spread Port(Case, RunVariant{.Reseeded = true}, ThePort);
  bool InResults = false, InOutput = false;
  for (ResultPair *Pair : Case.openResults())
    if (Pair->Of[ThePort] && (Original.moves(*Pair) || Port.moves(*Pair))) {
      Pair->doubt(Reason);
      InResults = true;
    }
  Case.forEachOpenGap([&](OutputPair &Output, Gap &Open) {
    // What the host makes of doubtful results has an experiment of its own.
    if ((!InResults || Output.Kind == Difference::DeviceOutput) &&
        Original.of(Output, Open) + Port.of(Output, Open) > 0) {
      doubt(Open, Reason);
      InOutput = true;
    }
  });
  if (InResults || InOutput)
    Case.Found.Cause = "the result is made of random numbers, and the two "
                       "sides' libraries give other sequences for one seed";
}

} // namespace gpuport

// Results that are proved equal as real numbers can differ only by rounding,
// however far that is. Infinities and NaNs are outside such a proof.

#include "Compare/OpenComparison.h"
#include "Support/Words.h"

using namespace llvm;

namespace gpuport {

void tryProof(OpenComparison &Case) {
  // Managed memory is a result only where a kernel has stored to it.
  for (ResultPair *Pair : Case.openResults())
    if (Case.Options.AreAllProved && !Pair->Of[ThePort])
      *Pair = {.Of = {Pair->Of[TheOriginal], Pair->Of[TheOriginal]}};
  for (ResultPair *Pair : Case.openResults()) {
    if (!Pair->Shape.empty() || !Pair->Differs ||
        !Case.Options.Proved.contains(Pair->Of[TheOriginal]->Of->Number))
      continue;
    uint64_t Before = Pair->Differs->Count;
    Pair->Excuses.emplace_back(std::mem_fn(&Unequal::couldBeRounding));
    Pair->recount(*Case.Values);
    if (uint64_t Passed = Before - (Pair->Differs ? Pair->Differs->Count : 0))
      Case.allow("proof", countOf(Passed, "float") + " of " + Pair->subject() +
                              " differed beyond the tolerance, but only by "
                              "rounding, as they are equal as real numbers");
  }
}

} // namespace gpuport

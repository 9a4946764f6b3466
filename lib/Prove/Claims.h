// Says of each device result whether two traced runs prove it equal.

#ifndef GPUPORT_PROVE_CLAIMS_H
#define GPUPORT_PROVE_CLAIMS_H

#include "Prove/Shadows.h"

namespace gpuport {

struct Claims {
  bool areProved() const;
  /// Adds \p New, or weakens the claim with the same subject.
  void add(ResultProof New);

  std::vector<ResultProof> Results;
  /// The first result that the sides compute by other formulas, and where.
  std::optional<std::pair<std::string, std::array<ResultPlace, 2>>>
      OtherFormula;
};

/// None is refuted.
Claims judgeTraces(const ProofRuns &Runs, const RunPair &Both,
                   const TracePair &Traces);

/// Each result of the plain runs, as only tested for the reason \p Why.
Claims onlyTested(const ProofRuns &Runs, const std::string &Why);

} // namespace gpuport

#endif

// Whether a piece of one side's output depends on its device results. The side
// runs again, and its host gets other values in all that its kernels wrote.

#ifndef GPUPORT_COMPARE_DEPENDENCE_H
#define GPUPORT_COMPARE_DEPENDENCE_H

#include "Compare/OpenComparison.h"

namespace gpuport {

class Dependence {
public:
  /// Runs nothing until it is asked.
  explicit Dependence(OpenComparison &Case) : Case(Case) {}

  /// Counts if the text changes on either side. Doubtful if a side no longer
  /// gets as far, or if neither can be repeated.
  Standing of(const OutputPair &Output, const Gap &Open);

private:
  struct Trial {
    std::shared_ptr<const Observation> Run;
    GapFinder Changes;
  };
  /// Empty if the side cannot be repeated, or has no results.
  const std::vector<Trial> &trialsOf(Which Side);

  OpenComparison &Case;
  std::array<std::optional<std::vector<Trial>>, 2> Trials;
  bool IsKnown = false;
};

} // namespace gpuport

#endif

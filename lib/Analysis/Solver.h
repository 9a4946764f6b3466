// Finds values of the ids and loop counters that make a condition true.
//
// Intervals, the corners of the search space and, if it is small, all of its
// points decide nearly every question. Z3 gets the rest, under a limit that
// counts steps and not time, so the answers are the same on every machine.

#ifndef GPUPORT_ANALYSIS_SOLVER_H
#define GPUPORT_ANALYSIS_SOLVER_H

#include "Analysis/Evaluator.h"

#include <memory>

namespace z3 {
class context; // NOLINT(readability-identifier-naming)
} // namespace z3

namespace gpuport::analysis {

class Ranges;

class Solver {
public:
  Solver();
  ~Solver();

  /// An evaluator bound to one point at which \p Goal, which is free of data,
  /// holds. Nothing if there is no such point, or none was found in the limit.
  std::optional<Evaluator> findWitness(Term Goal);

private:
  std::optional<Evaluator> askZ3(Term Goal, llvm::ArrayRef<Term> Symbols,
                                 Ranges &Known);

  /// Made on first use, as it costs more than all the rest of a usual lint.
  std::unique_ptr<z3::context> Context;
  unsigned QueriesLeft = 48;
};

} // namespace gpuport::analysis

#endif

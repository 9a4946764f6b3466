// Computes terms at many points at once, such as all the threads of a block.

#ifndef GPUPORT_ANALYSIS_EVALUATOR_H
#define GPUPORT_ANALYSIS_EVALUATOR_H

#include "Analysis/Term.h"

#include <unordered_map>
#include <vector>

namespace gpuport::analysis {

/// A term's value at each point. It holds one value if all points agree.
struct Column {
  std::vector<int64_t> Values;

  int64_t operator[](size_t Point) const {
    return Values[Values.size() == 1 ? 0 : Point];
  }
};

/// A symbol that is not bound takes its least value. Data takes an arbitrary
/// value, which is the same wherever it was computed from the same operands.
/// Loads give 0 or 1, so that they are in range as indices.
class Evaluator {
public:
  void bind(Term Symbol, std::vector<int64_t> Values);
  void bind(Term Symbol, int64_t Number) { bind(Symbol, std::vector{Number}); }

  /// Valid until the next call of bind.
  const Column &operator()(Term T);

private:
  Column compute(Term T);

  std::unordered_map<Term, Column> Columns;
};

} // namespace gpuport::analysis

#endif

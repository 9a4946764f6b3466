// The least and greatest value of a term under a condition, by interval
// arithmetic. A range may be too wide, and is never too narrow.

#ifndef GPUPORT_ANALYSIS_RANGES_H
#define GPUPORT_ANALYSIS_RANGES_H

#include "Analysis/Term.h"

namespace gpuport::analysis {

class Ranges {
public:
  Ranges() = default;
  explicit Ranges(Term Condition);

  void assume(Term Condition, bool Holds = true);
  void restrict(Term T, Range Limit);

  /// Whether the assumptions cannot all hold.
  bool impossible() const { return Impossible; }
  Range of(Term T);

private:
  Range compute(Term T);
  Range ofSelect(Term T);
  void assumeLess(Term A, Term B, int64_t Gap);

  llvm::DenseMap<Term, Range> Facts, Computed;
  bool Impossible = false;
  /// Shared subterms could otherwise make assuming take exponential time.
  unsigned StepsLeft = 2000;
};

/// By how much \p T grows when \p Symbol grows by 1, if that is constant.
std::optional<int64_t> slope(Term T, Term Symbol);

} // namespace gpuport::analysis

#endif

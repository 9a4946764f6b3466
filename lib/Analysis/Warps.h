// What the lanes of a warp do together, found by computing terms for each of
// them in a few typical warps.

#ifndef GPUPORT_ANALYSIS_WARPS_H
#define GPUPORT_ANALYSIS_WARPS_H

#include "Analysis/Evaluator.h"
#include "Analysis/KernelRun.h"

namespace gpuport::analysis {

using Coordinates = std::array<int64_t, 3>;

/// Binds the ids of \p Count threads of one block, from the thread \p First.
Evaluator threadsOf(const KernelRun &Run, Coordinates Block, int64_t First,
                    int64_t Count);

/// One warp at one point of a kernel, in one iteration of the loops around it.
struct Warp {
  Evaluator Values;
  /// The lanes that may get to the point, in order.
  llvm::SmallVector<unsigned, 64> Lanes;
  /// Whether it is the first warp of the grid.
  bool IsFirst;
  /// The lanes of a two-dimensional block come in rows; this is each one's.
  std::vector<int64_t> Rows;

  /// Calls \p Visit with the values of \p T in each two lanes that follow one
  /// another in a row.
  void forEachNeighbour(Term T,
                        llvm::function_ref<void(int64_t, int64_t)> Visit);
};

/// The first warp of the grid and one from its middle, \p Width lanes wide,
/// each in the first iterations of the loops around \p At.
std::vector<Warp> sampleWarps(const KernelRun &Run, const Point &At,
                              unsigned Width, TermPool &Terms);

/// Whether \p T comes from a load that the threads of a block do from different
/// addresses.
bool variesWithData(const KernelRun &Run, Term T);

} // namespace gpuport::analysis

#endif

// Which launch of the warp engine last read and last wrote each part of an
// allocation. It is for the check of streams what stamps are for the launches
// that ran on fibers.

#ifndef GPUPORT_RUNTIME_CHECKS_PASTUSES_H
#define GPUPORT_RUNTIME_CHECKS_PASTUSES_H

#include "Runtime/Core/Footprint.h"

#include <functional>

namespace gpuport::rt {

/// One clock serves the whole run. It ticks whenever threads synchronise or
/// another block's turn comes, so a time also tells the launch and the block.
using Time = uint64_t;

class PastUses {
public:
  struct Use {
    size_t Offset;
    Time When;
    bool IsWrite, IsAtomic;

    /// The first byte comes first, then a write, and then the later use.
    bool isBefore(const Use &Other) const {
      return std::tuple(Offset, !IsWrite, Other.When) <
             std::tuple(Other.Offset, !Other.IsWrite, When);
    }
  };

  /// Launches before \p OldestPending have finished, and are forgotten.
  void add(const Footprint &Used, Time When, Time OldestPending);

  /// The first use of these bytes by a launch that \p IsPending. Reads count
  /// only \p WithReads.
  std::optional<Use> find(size_t Begin, size_t End, bool WithReads,
                          const std::function<bool(Time)> &IsPending) const;

private:
  struct Layer {
    Time When;
    PageUse Cells;
  };

  /// For each page, the launches that were the last to use some part of it.
  std::vector<std::vector<Layer>> Pages;
  /// The last launch that may have read any byte, or 0.
  Time AllReadAt = 0;
};

} // namespace gpuport::rt

#endif

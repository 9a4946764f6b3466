// A map from numbers to times, in which a missing number has time 0. Copies
// share their memory, and merging two costs in proportion to where they differ,
// so a lock can pass the past of a million threads from hand to hand.

#ifndef GPUPORT_RUNTIME_CHECKS_VECTORCLOCK_H
#define GPUPORT_RUNTIME_CHECKS_VECTORCLOCK_H

#include "Runtime/Checks/History.h"

#include <memory>
#include <span>

namespace gpuport::rt {

class VectorClock {
public:
  struct Node;

  bool empty() const { return !Root; }
  Time at(uint64_t Key) const;
  /// Makes the time of \p Key at least \p When.
  void raise(uint64_t Key, Time When);
  /// The same for the keys from \p First on, which is a multiple of eight.
  void raise(uint64_t First, std::span<const Time> Times);
  /// Makes each time at least that of \p Other.
  void merge(const VectorClock &Other) {
    if (Other.Root && Other.Root != Root)
      mergeTree(Other.Root);
  }

private:
  void mergeTree(const std::shared_ptr<const Node> &Other);

  std::shared_ptr<const Node> Root;
};

} // namespace gpuport::rt

#endif

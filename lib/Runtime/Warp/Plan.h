// How the warp engine checks one kernel. It starts with the cheapest way that
// may do. An attempt that finds a way too cheap makes a better plan, and the
// launch starts again; no choice is ever taken back, so that soon ends.

#ifndef GPUPORT_RUNTIME_WARP_PLAN_H
#define GPUPORT_RUNTIME_WARP_PLAN_H

#include "Runtime/WarpAbi.h"

#include <vector>

namespace gpuport::rt::warp {

/// On fibers, each thread makes all its atomics up to its next wait before the
/// next thread makes any. These are the ways to get the same results.
enum class AtomicOrder {
  /// They are held back, and made later in that order. Nothing else may touch
  /// their cells in between.
  Deferred,
  /// They are made at once, and it is checked that each cell saw that order.
  /// For global memory that takes a single worker.
  AtOnce,
};

struct SpacePlan {
  /// A cell has 1 << Shift bytes. No write is smaller.
  unsigned Shift = 2;
  /// Whether the atomics leave the same in any order.
  bool Commutes = true;
  AtomicOrder Order = AtomicOrder::Deferred;

  bool operator==(const SpacePlan &) const = default;
};

struct Plan {
  SpacePlan Shared, Global;
  /// For each site, whether it must stamp the cells that it touches. Others may
  /// count on memory being used in their way alone: global memory for the
  /// whole launch, and shared memory until the next barrier.
  std::vector<bool> MustStamp;
  /// Whether reads of unwritten global memory are counted where they can be,
  /// and raise no suspicion.
  bool CountsUnwritten = false;

  bool operator==(const Plan &) const = default;
};

Plan firstPlanFor(const abi::WarpKernel &Code);

} // namespace gpuport::rt::warp

#endif

// How the threads of a kernel synchronise, for the checker that needs to know.
// A monitored kernel runs on one host thread.

#ifndef GPUPORT_RUNTIME_CORE_MONITOR_H
#define GPUPORT_RUNTIME_CORE_MONITOR_H

#include "Runtime/Core/Footprint.h"
#include "Runtime/Core/Tally.h"

namespace gpuport::rt {

enum class Unit { Warp, Block, Grid };

/// The reads of unwritten global memory that one site made in a launch.
struct UnwrittenUse {
  const abi::Access *Site;
  uint64_t Count;
  /// These are of the first.
  const Allocation *Memory;
  const char *Address;
  abi::Dim3 Thread, Block;
};

class Monitor {
public:
  virtual ~Monitor() = default;

  /// The events and accesses that follow are of the block in \p Seat, a small
  /// number that no other unfinished block has. \p IsNew if it has just begun.
  virtual void blockRuns(unsigned Seat, const abi::Block &Group, bool IsNew) {}
  /// Threads that have neither exited nor reached a barrier let others of the
  /// \p Within run.
  virtual void gaveWay(Unit Within) {}
  /// \p IsWhole if they are all of the warp's lanes.
  virtual void lanesMet(unsigned Warp, LaneMask Lanes, bool IsWhole) {}
  virtual void blockMet(const abi::Site *Where) {}
  virtual void gridMet() {}
  /// No thread of the kernel will run again.
  virtual void kernelEnds() {}
  /// What the kernel stored to, once it has ended.
  virtual std::vector<Allocation *> takeWritten() { return {}; }

  // Of a launch on the warp engine, it hears only these.

  /// Whether the running launch is cheaper to check on fibers.
  virtual bool prefersFibers() const { return false; }
  /// Whether admitLaunch must be told which parts of \p Memory the launch
  /// reads.
  virtual bool needsFootprint(const Allocation &Memory) const { return false; }
  /// The launch has no fault of its own but \p Unwritten, which are in the
  /// order that the fibers would have met them. Returns false, if it may
  /// conflict with another operation, to have it undone and run on fibers.
  virtual bool admitLaunch(std::span<const Footprint> Used,
                           std::span<const UnwrittenUse> Unwritten) {
    return true;
  }
};

/// Monitors a run that is made before each launch and leaves no trace.
class Rehearser : public Monitor {
public:
  virtual void begin(const Launch &What) = 0;
  virtual void undo() = 0;

  // The warp engine undoes its own run, and counts in parts.

  virtual std::unique_ptr<Tally> newTally() const = 0;
  /// \p Part is one of those, and belongs to the running launch.
  virtual void keep(const Tally &Part) = 0;
};

/// That of the running launch. Null if it has none.
inline Monitor *monitor() { return currentLaunch().Watcher; }

} // namespace gpuport::rt

#endif

// Which accesses of a launch happen before the running thread's next one:
// through barriers, meetings of lanes, and fences paired with atomics.
//
// An atomic read is taken to acquire all that any thread has released so far,
// whatever the address. That can miss a race, but never invents one.

#ifndef GPUPORT_RUNTIME_CHECKS_THREADORDER_H
#define GPUPORT_RUNTIME_CHECKS_THREADORDER_H

#include "Runtime/Checks/History.h"
#include "Runtime/Engine/Lanes.h"

#include <deque>
#include <unordered_map>

namespace gpuport::rt {

class ThreadOrder {
public:
  void beginLaunch(const Launch &What);
  void blockRuns(unsigned Seat, abi::Dim3 Index, bool IsNew);
  void lanesMet(unsigned Warp, LaneMask Lanes, bool IsWhole);
  void blockMet();
  void gridMet();
  void release(uint32_t Rank, bool IsDeviceWide);
  void acquire(uint32_t Rank);

  Time now() const { return Now; }
  Time launchStart() const { return LaunchStart; }

  /// Whether \p Earlier, an access of this launch, happens before what thread
  /// \p Rank of the running block does now.
  bool precedes(Stamp Earlier, uint32_t Rank, bool IsShared) const {
    Time When = Earlier.time();
    if (IsShared || When >= TurnStart)
      return When < Running->Met || Earlier.rank() == Rank ||
             (Running->HasFinerOrder && precedesInBlock(Earlier, Rank));
    return When < AllMet || ((Interleaved || Running->Acquired) &&
                             precedesInGrid(Earlier, Rank));
  }

  /// Whether nothing but barriers has ordered the running block's accesses.
  bool isCoarse() const { return !Running->HasFinerOrder && !Interleaved; }

  /// precedes, while that holds, for an access of any launch.
  bool precedesCoarsely(Stamp Earlier, uint32_t Rank, bool IsShared) const {
    Time When = Earlier.time();
    return IsShared || When >= TurnStart
               ? When < Running->Met || Earlier.rank() == Rank
               : When < AllMet;
  }

  /// The linear index of the block that ran at \p When.
  uint64_t blockAt(Time When) const;

private:
  struct WarpState {
    /// When all its lanes last met.
    Time Met = 0;
    /// The latest acquire by any lane, and the latest that all of them know of.
    Time Acquired = 0, AllAcquired = 0;
  };

  struct BlockState {
    uint64_t Linear = 0;
    Time Start = 0, Met = 0;
    Time Acquired = 0, AllAcquired = 0;
    /// Whether anything but barriers has ordered its threads.
    bool HasFinerOrder = false;
    std::vector<WarpState> Warps;
    /// By thread.
    std::vector<Time> ThreadAcquired, Released;
    /// For each thread and lane of its warp, when they last met. It is empty
    /// until part of a warp meets.
    std::vector<Time> PairMet;
  };

  /// The accesses of a block that fences have made visible to other blocks.
  struct Published {
    Time Whole = 0;
    std::vector<Time> ByThread;
  };

  bool precedesInBlock(Stamp Earlier, uint32_t Rank) const;
  bool precedesInGrid(Stamp Earlier, uint32_t Rank) const;
  bool wasAcquired(Stamp Earlier, uint32_t Rank, Time Released) const;
  void publish(std::vector<Time> &ByThread, uint32_t Rank) const;

  Time Now = 0;
  Time LaunchStart = 0, AllMet = 0, TurnStart = 0;
  abi::Dim3 Grid;
  uint32_t Threads = 0, WarpSize = 0;
  /// Whether a block has had more than one turn.
  bool Interleaved = false;
  BlockState *Running = nullptr;
  std::deque<BlockState> Seats;
  /// When each turn began, and whose it was.
  std::vector<std::pair<Time, uint64_t>> Turns;
  std::unordered_map<uint64_t, Published> Blocks;
};

} // namespace gpuport::rt

#endif

// shared-race and global-race: two threads of one launch touch the same bytes,
// one of them writes, and neither is ordered before the other.

#ifndef GPUPORT_RUNTIME_CHECKS_RACECHECKER_H
#define GPUPORT_RUNTIME_CHECKS_RACECHECKER_H

#include "Runtime/Checks/ThreadOrder.h"

namespace gpuport::rt {

class RaceChecker {
public:
  explicit RaceChecker(const ThreadOrder &Order) : Order(Order) {}

  /// Checks and records an access of the running thread. \p ChangesNothing if
  /// it stores the value that is there already.
  void access(Allocation &Memory, const char *Address, size_t Bytes,
              abi::Access &Site, bool ChangesNothing) const {
    AccessHistory &History = *Memory.History;
    bool IsWrite = Site.Flags & abi::Writes;
    bool IsShared = Memory.Kind == MemoryKind::Shared;
    size_t Offset = Address - Memory.Start;
    History.fit(Offset, Bytes, IsWrite);
    uint32_t Rank = currentThread().Rank;
    Stamp Now(Order.now(), Rank, Site);
    auto IsConcurrent = [&](Stamp Old) {
      return Old.time() >= Order.launchStart() &&
             !Order.precedes(Old, Rank, IsShared);
    };

    bool IsReported = false;
    auto [First, End] = History.cellsOf(Offset, Bytes);
    for (size_t Cell = First; Cell < End; ++Cell) {
      Stamp &Write = History.lastWrite(Cell), &Read = History.lastRead(Cell);
      bool MeetsWrite = IsConcurrent(Write);
      // Threads that all store the same value, such as a flag, agree.
      if (MeetsWrite && ChangesNothing)
        continue;
      if (MeetsWrite && !IsReported)
        IsReported = reportIfRace(Memory, Address, Site, Write);
      if (IsWrite) {
        if (!IsReported && IsConcurrent(Read))
          IsReported = reportIfRace(Memory, Address, Site, Read);
        if (!MeetsWrite || IsReported)
          Write = Now;
      } else if (!IsConcurrent(Read) || Read.site().Flags & abi::Atomic) {
        Read = Now;
      }
    }
  }

private:
  /// Returns whether the two concurrent accesses race.
  bool reportIfRace(const Allocation &Memory, const char *Address,
                    const abi::Access &Site, Stamp Other) const;

  const ThreadOrder &Order;
};

} // namespace gpuport::rt

#endif

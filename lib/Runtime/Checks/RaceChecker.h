// shared-race and global-race: two threads of one launch touch the same bytes,
// one of them writes, and neither is ordered before the other.

#ifndef GPUPORT_RUNTIME_CHECKS_RACECHECKER_H
#define GPUPORT_RUNTIME_CHECKS_RACECHECKER_H

#include "Runtime/Checks/ThreadOrder.h"

#include <cstring>

namespace gpuport::rt {

class RaceChecker {
public:
  explicit RaceChecker(const ThreadOrder &Order) : Order(Order) {}

  /// Checks and records an access of the running thread. \p Stored is the value
  /// of a plain store over one that was written before, or else null.
  [[gnu::always_inline]] void access(Allocation &Memory, const char *Address,
                                     size_t Bytes, abi::Access &Site,
                                     bool IsWrite,
                                     const uint64_t *Stored) const {
    AccessHistory &History = *Memory.History;
    size_t Offset = Address - Memory.Start;
    History.fit(Offset, Bytes, IsWrite);
    uint32_t Rank = currentThread().Rank;
    Stamp Now(Order.now(), Rank, Site);
    auto IsConcurrent = [&](Stamp Old) {
      return Old.time() >= Order.launchStart() &&
             !Order.precedes(Old, Rank, Memory.Kind == MemoryKind::Shared);
    };

    bool IsReported = false;
    auto [First, End] = History.cellsOf(Offset, Bytes);
    for (size_t Cell = First; Cell < End; ++Cell) {
      Stamp &Write = History.lastWrite(Cell), &Read = History.lastRead(Cell);
      bool MeetsWrite = IsConcurrent(Write);
      if (MeetsWrite) [[unlikely]] {
        // Threads that all store the same value, such as a flag, agree.
        if (Stored && std::memcmp(Address, Stored, Bytes) == 0) {
          Write = Now;
          continue;
        }
        IsReported = IsReported || reportIfRace(Memory, Address, Site, Write);
      }
      if (IsWrite) {
        if (IsConcurrent(Read)) [[unlikely]]
          IsReported = IsReported || reportIfRace(Memory, Address, Site, Read);
        // Atomics hide a plain write before them, which later ones could race
        // with.
        if (Site.Flags & abi::Atomic && Write.time() >= Order.launchStart() &&
            !(Write.site().Flags & abi::Atomic))
          Read = Write;
        if (!MeetsWrite || IsReported)
          Write = Now;
      } else if (!IsConcurrent(Read) || Read.site().Flags & abi::Atomic) {
        Read = Now;
      }
    }
  }

  /// The same for a plain access of one whole cell, if it is quickly seen to
  /// race with nothing. Otherwise it records nothing, and returns false.
  [[gnu::always_inline]] bool tryPlain(AccessHistory &History, size_t Cell,
                                       abi::Access &Site, bool IsWrite,
                                       bool IsShared) const {
    uint32_t Rank = currentThread().Rank;
    Stamp &Write = History.lastWrite(Cell), &Read = History.lastRead(Cell);
    if (!Order.isCoarse() || !Order.precedesCoarsely(Write, Rank, IsShared))
      return false;
    if (Order.precedesCoarsely(Read, Rank, IsShared))
      (IsWrite ? Write : Read) = Stamp(Order.now(), Rank, Site);
    else if (IsWrite || Read.site().Flags & abi::Atomic)
      return false;
    return true;
  }

  /// And for an atomic update of a cell that an atomic wrote last.
  [[gnu::always_inline]] bool tryAtomic(AccessHistory &History, size_t Cell,
                                        abi::Access &Site,
                                        bool IsShared) const {
    uint32_t Rank = currentThread().Rank;
    Stamp &Write = History.lastWrite(Cell);
    if (!Order.isCoarse() || !Write || !(Write.site().Flags & abi::Atomic) ||
        !Order.precedesCoarsely(History.lastRead(Cell), Rank, IsShared))
      return false;
    if (Order.precedesCoarsely(Write, Rank, IsShared))
      Write = Stamp(Order.now(), Rank, Site);
    return true;
  }

private:
  /// Returns whether the two concurrent accesses race.
  bool reportIfRace(const Allocation &Memory, const char *Address,
                    const abi::Access &Site, Stamp Other) const;

  const ThreadOrder &Order;
};

} // namespace gpuport::rt

#endif

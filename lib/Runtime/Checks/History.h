// Who last wrote and read each part of an allocation.

#ifndef GPUPORT_RUNTIME_CHECKS_HISTORY_H
#define GPUPORT_RUNTIME_CHECKS_HISTORY_H

#include "Runtime/Core/Memory.h"
#include "Runtime/Core/Operation.h"

#include <cstdlib>

namespace gpuport::rt {

/// One clock serves the whole run. It ticks whenever threads synchronise or
/// another block's turn comes, so a time also tells the launch and the block.
using Time = uint64_t;

/// One access by a kernel: when, by which thread of its block, and where in the
/// source. All zero for none.
class Stamp {
public:
  Stamp() = default;
  Stamp(Time When, uint32_t Rank, abi::Access &Site)
      : Bits((When << RankBits | Rank) << SiteBits |
             (Site.Id ? Site.Id : enrol(Site))) {}

  explicit operator bool() const { return Bits != 0; }
  Time time() const { return Bits >> (RankBits + SiteBits); }
  uint32_t rank() const { return Bits >> SiteBits & ((1U << RankBits) - 1); }
  const abi::Access &site() const { return *Sites[Bits & LastId]; }

  static constexpr unsigned RankBits = 10, SiteBits = 16;
  static constexpr uint32_t LastId = (1U << SiteBits) - 1;

private:
  static uint32_t enrol(abi::Access &Site);

  static const abi::Access *Sites[LastId + 1];
  uint64_t Bits = 0;
};

/// An operation that the host may not have waited for yet.
struct Pending {
  OperationId Id;
  Operation::KindType Kind;
  const char *Name;
  const abi::Site *Where;
};

struct PendingTransfer {
  Pending Op;
  size_t Begin, End;
  bool IsWrite;
};

class AccessHistory {
public:
  explicit AccessHistory(size_t Size) : Size(Size) {}

  /// Makes the cells fit an access. A write covers whole cells; a read of less
  /// than a word need not, which keeps text and images cheap to read.
  void fit(size_t Offset, size_t Bytes, bool IsWrite) {
    if (!Writes || ((Offset | Bytes) & ((size_t{1} << Shift) - 1)))
      refine(Offset | Bytes, IsWrite);
  }

  static constexpr unsigned WordShift = 2;
  bool hasWordCells() const { return Shift == WordShift; }

  /// The cells from First to before End.
  struct Cells {
    size_t First, End;
  };
  Cells cellsOf(size_t Offset, size_t Bytes) const {
    if (!Writes || !Bytes)
      return {0, 0};
    return {Offset >> Shift, ((Offset + Bytes - 1) >> Shift) + 1};
  }
  size_t offsetOf(size_t Cell) const { return Cell << Shift; }
  Stamp &lastWrite(size_t Cell) { return Writes[Cell]; }
  /// The oldest read that is not known to precede the later ones.
  Stamp &lastRead(size_t Cell) { return Reads[Cell]; }

  /// When the last launch to touch it began.
  Time LaunchStart = 0;
  bool WrittenByLaunch = false;
  /// For each stream, the last kernel that touched it.
  std::vector<OperationId> LastKernels;
  std::vector<PendingTransfer> Transfers;
  /// Those of them that may run at the same time as the present launch.
  std::vector<PendingTransfer> ConcurrentTransfers;

private:
  struct Free {
    void operator()(Stamp *Cells) const { std::free(Cells); }
  };
  /// From calloc, so that pages which are never stamped cost nothing.
  using Stamps = std::unique_ptr<Stamp[], Free>;

  void refine(size_t Boundaries, bool IsWrite);
  Stamps split(const Stamps &Old, unsigned NewShift) const;

  const size_t Size;
  unsigned Shift = 4;
  bool HasLooseReads = false;
  Stamps Writes, Reads;
};

AccessHistory &startHistory(Allocation &Memory);

inline AccessHistory &historyOf(Allocation &Memory) {
  return Memory.History ? *Memory.History : startHistory(Memory);
}

} // namespace gpuport::rt

#endif

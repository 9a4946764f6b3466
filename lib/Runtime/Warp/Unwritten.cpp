// Reads of unwritten global memory are the one fault that the warp engine
// reports itself, because programs often time a kernel on memory that they
// never filled. It counts them, and finds the one that the fibers would have
// made first. They run a block's threads in order from barrier to barrier, if
// no lanes meet.

#include "Runtime/Engine/RunOrder.h"
#include "Runtime/Warp/Worker.h"

namespace gpuport::rt::warp {

/// Whether neither this launch nor anything before it has written some byte
/// that the site reads at \p Offset. Another worker's write would be a race.
static bool isUnwritten(const SiteRoute &Route, size_t Offset) {
  const KindMap &Kinds = Route.View->Whole.Memory.Kinds;
  for (size_t End = Offset + Route.Site.Size; Offset < End;) {
    size_t Cell = Offset % PageBytes >> Route.Shift;
    size_t Next = std::min(End, (Offset | ((1U << Route.Shift) - 1)) + 1);
    const Page *In = Route.Directory[Offset / PageBytes];
    bool IsOwn = In && writtenCellsOf(In->Lines[Cell / CellsPerLine]) &
                           1U << Cell % CellsPerLine;
    if (!IsOwn && (Kinds.isPageUntouched(Offset / PageBytes) ||
                   Kinds.firstUnwritten(Offset, Next - Offset)))
      return true;
    Offset = Next;
  }
  return false;
}

bool Worker::canCountUnwritten(const SiteRoute &Route) const {
  return !(Route.Site.Flags & abi::SiteWrites) && Route.Site.Operand &&
         !(Try.Code.Flags & abi::NeedsWholeWarps) && !isReordered();
}

void Worker::suspectUnwritten(const SiteRoute &Route) {
  if (canCountUnwritten(Route)) {
    std::scoped_lock Guard(Try.Lock);
    Try.Better.CountsUnwritten = true;
  }
  suspect();
}

/// The lowest of \p Lanes reads at \p First.
void Worker::addUnwritten(const SiteRoute &Route, LaneMask Lanes,
                          uint64_t First) {
  Unwritten.resize(Routes.size());
  auto &[Reads, When] = Unwritten[Route.Number];
  unsigned Lane = std::countr_zero(Lanes);
  const abi::Dim3 &Block = Group.Index, &Grid = Group.GridSize;
  std::array<uint64_t, 4> Now = {
      (uint64_t{Block.Z} * Grid.Y + Block.Y) * Grid.X + Block.X, Time.Turn,
      Lane, UnwrittenEvents++};
  if (!Reads.Count || Now < When) {
    When = Now;
    Reads = {reinterpret_cast<const abi::Access *>(Route.Site.Operand),
             Reads.Count,
             &Route.View->Whole.Memory,
             reinterpret_cast<const char *>(First),
             indexAt(Running->Rank + Lane, Group.Size),
             Block};
  }
  Reads.Count += std::popcount(Lanes);
}

void Worker::countUnwritten(const SiteRoute &Route, const uint64_t *Addresses,
                            LaneMask Lanes) {
  LaneMask Found = 0;
  forEachLane(Lanes, [&](unsigned Lane) {
    Found |= LaneMask{isUnwritten(Route, Addresses[Lane] - Route.Start)}
             << Lane;
  });
  if (Found)
    addUnwritten(Route, Found, Addresses[std::countr_zero(Found)]);
}

void Worker::countUnwrittenRow(const SiteRoute &Route, uint64_t Base,
                               uint64_t Stride, LaneMask Lanes) {
  unsigned Lowest = std::countr_zero(Lanes),
           Highest = std::bit_width(Lanes) - 1;
  size_t Offset = Base + Lowest * Stride - Route.Start;
  size_t Bytes = (Highest - Lowest) * Stride + Route.Site.Size;
  const KindMap &Kinds = Route.View->Whole.Memory.Kinds;
  if (Bytes <= PageBytes) {
    if (!Route.View->HasWrites && Kinds.isPageUntouched(Offset / PageBytes) &&
        Kinds.isPageUntouched((Offset + Bytes - 1) / PageBytes))
      return addUnwritten(Route, Lanes, Route.Start + Offset);
    if (!Kinds.firstUnwritten(Offset, Bytes))
      return;
  }
  uint64_t Addresses[abi::WidestGang];
  for (unsigned Lane = Lowest; Lane <= Highest; ++Lane)
    Addresses[Lane] = Base + Lane * Stride;
  countUnwritten(Route, Addresses, Lanes);
}

} // namespace gpuport::rt::warp

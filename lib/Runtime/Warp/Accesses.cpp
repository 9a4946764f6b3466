// The checks of a gang's accesses: bounds, alignment, unwritten cells and
// races.

#include "Runtime/Warp/Worker.h"

namespace gpuport::rt::warp {

using abi::ValueKind;

[[gnu::noinline]] void Worker::checkWritten(const SiteRoute &Route, size_t Line,
                                            CellMask Cells) {
  const KindMap &Kinds = Route.View->Whole.Memory.Kinds;
  forEachRun(Cells, [&](size_t First, size_t Count) {
    size_t Offset = (Line * CellsPerLine + First) << Route.Shift;
    if (Kinds.firstUnwritten(
            Offset, std::min(Count << Route.Shift, Route.Size - Offset)))
      suspectUnwritten(Route);
  });
}

/// Prepares for the site to touch its cells. Returns false if it need not.
GPUPORT_INLINE inline bool Worker::needsCells(SiteRoute &Route) {
  LastKind = Route.Site.Kind;
  if (Route.Mode != SiteRoute::InShared)
    return Route.Mode != SiteRoute::Open;
  SharedVariable &Variable = *Route.Variable;
  bool Reads = Route.How == Touch::Read;
  bool Updates = Route.How == Touch::Update;
  if (!Route.MustStamp && (Reads || (Updates && Try.Chosen.Shared.Commutes)) &&
      (Route.OpenIn == Time.Epoch || tryToOpen(Route)))
    return false;
  if (Variable.OpenIn == Time.Epoch && Variable.OpenFor != Route.How)
    stampOpenSites(Variable);
  if (Variable.HasDeferredAtomics && !Updates)
    stopDeferringShared();
  Variable.StampedIn = Time.Epoch;
  Route.ChecksReads =
      Route.Site.Flags & abi::SiteReads && !Variable.IsWhollyWritten;
  if (Reads)
    return true;

  Variable.WrittenIn = Time.Epoch;
  if (Variable.Kind != Route.Site.Kind)
    Variable.Kind = Variable.Kind == ValueKind::Unwritten ? Route.Site.Kind
                                                          : Page::SeveralKinds;
  if (Route.Site.Flags & abi::SiteStoresConstant) {
    Agreement Own(Route.Site.Operand, Route.Site.Size);
    if (Variable.AgreedIn != Time.Epoch)
      Variable.Agreed = Own;
    Variable.AgreedIn = Time.Epoch;
    Route.How = Variable.Agreed == Own ? Touch::Agree : Touch::Write;
  }
  return true;
}

/// \p Cells is one cell if Count is 1.
template <unsigned Count>
GPUPORT_INLINE inline void Worker::touchShared(const SiteRoute &Route,
                                               size_t Line, CellMask Cells,
                                               LanePattern Pattern) {
  unsigned First = Count > 1 ? 0 : std::countr_zero(Cells);
  ValueKind *Kinds = Route.Variable->Kinds + Line * CellsPerLine + First;
  using KindVector = Vector<int8_t, Count>;
  KindVector Old, Active = -1;
  Vector<uint32_t, Count> Times = Pattern.timeOf(First);
  std::memcpy(&Old, Kinds, Count);
  if constexpr (Count > 1) {
    Active = __builtin_convertvector(
        (LineVector(Cells) & 1U << CellNumbers) != 0, KindVector);
    Pattern.findTimes(Times);
  }
  if (Route.ChecksReads && __builtin_reduce_or((Old == 0) & Active))
    suspect();
  if (Route.How != Touch::Read) {
    KindVector New = Active ? KindVector(int8_t(Route.Site.Kind)) : Old;
    std::memcpy(Kinds, &New, Count);
  }
  if (stamp<Count>(Route.Variable->Stamps[Line], First, Cells, Times, Route.How,
                   Time))
    suspect();
}

GPUPORT_VECTOR_CODE void Worker::stampInFull(StampedLine &Own, CellMask Cells,
                                             LanePattern Pattern, Touch How) {
  LineVector Times;
  if (Own.Pattern.Period) {
    Own.Pattern.findTimes(Times);
    Own.Pattern = {uint32_t(FullStamps.size()), 0};
    LineStamps &New = FullStamps.emplace_back();
    for (Touch Old : {Touch::Write, Touch::Read, Touch::Update, Touch::Agree})
      if (CellMask Touched = cellsOf(Own.Own, Old))
        // Nothing is settled for a clock that has just begun.
        stamp<CellsPerLine>(New, 0, Touched, Times, Old, Clock());
  }
  LineStamps &Stamps = FullStamps[Own.Pattern.First];
  bool Races = false;
  if (Pattern.Period == 1 && std::has_single_bit(Cells)) {
    unsigned Cell = std::countr_zero(Cells);
    Races = stamp<1>(Stamps, Cell, Cells, Pattern.timeOf(Cell), How, Time);
  } else {
    Pattern.findTimes(Times);
    Races = stamp<CellsPerLine>(Stamps, 0, Cells, Times, How, Time);
  }
  if (Races)
    suspect();
}

GPUPORT_INLINE inline void Worker::touchGlobal(const SiteRoute &Route,
                                               size_t Line, CellMask Cells,
                                               LanePattern Pattern) {
  size_t Index = Line >> Route.LineBits;
  size_t Within = Line & ((1U << Route.LineBits) - 1);
  Page *Known = Route.Directory[Index];
  Page &In = Known ? *Known : addPage(*Route.View, Index);
  LineUse &Use = In.Lines[Within];
  LineUse Before = Use;
  if (Route.ChecksReads) [[unlikely]]
    checkWritten(Route, Line, Cells & ~writtenCellsOf(Before));
  Use = Before | Cells * Route.UseOfCell;
  // A page has a kind only once it is saved.
  if (Route.How != Touch::Read && In.Kind != Route.Site.Kind) [[unlikely]] {
    if (In.Kind == ValueKind::Unwritten)
      Route.View->Whole.save(Index, Room);
    noteKind(In, Within, Cells, Route.Site.Kind);
  }
  if (Route.Mode == SiteRoute::Marking)
    return;

  uint32_t Place = In.Places[Within];
  if (Place >= LineCount || Lines[Place].Owner != &Use) {
    if (Before & Cells * Route.RacingWithCell)
      suspect();
    if (LineCount == Lines.size()) [[unlikely]]
      growLines();
    In.Places[Within] = LineCount;
    Lines[LineCount++] = {&Use, Before, Pattern, useOf(Cells, Route.How)};
    return;
  }
  StampedLine &Own = Lines[Place];
  if (Own.Foreign & Cells * Route.RacingWithCell)
    suspect();
  if (Own.Pattern == Pattern)
    Own.Own |= useOf(Cells, Route.How);
  else
    stampInFull(Own, Cells, Pattern, Route.How);
}

GPUPORT_INLINE inline void Worker::touchLane(const SiteRoute &Route,
                                             uint64_t Address, unsigned Lane) {
  size_t Offset = Address - Route.Start;
  size_t Last = (Offset + Route.Site.Size - 1) >> Route.Shift;
  for (size_t Cell = Offset >> Route.Shift; Cell <= Last; ++Cell) {
    unsigned Within = Cell % CellsPerLine;
    LanePattern Pattern = {Time.timeOf(Lane - Within)};
    Route.Mode == SiteRoute::InShared
        ? touchShared<1>(Route, Cell / CellsPerLine, 1U << Within, Pattern)
        : touchGlobal(Route, Cell / CellsPerLine, 1U << Within, Pattern);
  }
}

/// Touches the cells a line at a time, if the lanes lie close and cover whole
/// cells of their own.
GPUPORT_INLINE inline bool Worker::tryRow(const SiteRoute &Route, uint64_t Base,
                                          uint64_t Stride, LaneMask Lanes) {
  uint64_t Size = Route.Site.Size, Offset = Base - Route.Start;
  unsigned Shift = Route.Shift;
  if (Stride < Size || Stride >> Shift > LongestPeriod ||
      (Stride | Size | Offset) & ((1U << Shift) - 1))
    return false;
  Row Own = {int64_t(Offset) >> Shift, unsigned(Stride >> Shift),
             unsigned(Size >> Shift), Lanes};
  if (Route.Mode == SiteRoute::InShared)
    forEachLine(Own, Time,
                [&](size_t Line, CellMask Cells, LanePattern Pattern)
                    GPUPORT_INLINE {
                      touchShared<CellsPerLine>(Route, Line, Cells, Pattern);
                    });
  else
    forEachLine(
        Own, Time,
        [&](size_t Line, CellMask Cells, LanePattern Pattern)
            GPUPORT_INLINE { touchGlobal(Route, Line, Cells, Pattern); });
  return true;
}

GPUPORT_INLINE static inline bool isInBounds(const SiteRoute &Route,
                                             uint64_t Base, uint64_t Stride,
                                             LaneMask Lanes) {
  unsigned Lowest = std::countr_zero(Lanes),
           Highest = std::bit_width(Lanes) - 1;
  uint64_t Offset = Base + Lowest * Stride - Route.Start;
  uint64_t Bytes = (Highest - Lowest) * Stride + Route.Site.Size;
  return Offset <= Route.Size && Bytes <= Route.Size - Offset &&
         !(Base & (Route.Site.Alignment - 1));
}

GPUPORT_VECTOR_CODE void Worker::checkRoutedRow(SiteRoute &Route, uint64_t Base,
                                                uint64_t Stride,
                                                LaneMask Lanes) {
  if (!isInBounds(Route, Base, Stride, Lanes))
    suspect();
  if (Route.CountsUnwritten) [[unlikely]]
    countUnwrittenRow(Route, Base, Stride, Lanes);
  if (!needsCells(Route) || tryRow(Route, Base, Stride, Lanes))
    return;
  // At one address, two lanes show all that more would.
  if (Stride == 0)
    Lanes = (Lanes & -Lanes) | std::bit_floor(Lanes);
  forEachLane(Lanes, [&](unsigned Lane) GPUPORT_INLINE {
    touchLane(Route, Base + Lane * Stride, Lane);
  });
}

GPUPORT_INLINE inline void Worker::checkRow(SiteRoute &Route, uint64_t Origin,
                                            uint64_t Base, uint64_t Stride,
                                            LaneMask Lanes) {
  // Most accesses that get here have a cell of global memory for each lane.
  if (Origin != Route.Origin || Stride != Route.PlainStride ||
      !isInBounds(Route, Base, Stride, Lanes)) [[unlikely]] {
    followUntraced(Route, Origin);
    return checkRoutedRow(Route, Base, Stride, Lanes);
  }
  LastKind = Route.Site.Kind;
  forEachLine({int64_t(Base - Route.Start) >> Route.Shift, 1, 1, Lanes}, Time,
              [&](size_t Line, CellMask Cells, LanePattern Pattern)
                  GPUPORT_INLINE { touchGlobal(Route, Line, Cells, Pattern); });
}

GPUPORT_INLINE inline void Worker::checkBounds(const SiteRoute &Route,
                                               const abi::AccessData &Data,
                                               LaneMask Lanes) {
  uint64_t Start = Route.Start, Last = Route.Size - Route.Site.Size;
  uint64_t LowBits = Route.Site.Alignment - 1;
  if (Route.Size < Route.Site.Size ||
      lanesWhere(
          Data.Addresses, Lanes,
          [&](auto &Address, auto &, auto &Flags) GPUPORT_INLINE {
            Flags = (Address - Start > Last) | ((Address & LowBits) != 0);
          }))
    suspect();
}

/// Calls \p Check with each set of lanes whose origins lie in the same memory,
/// which is then the route's.
GPUPORT_INLINE inline void Worker::forEachOrigin(SiteRoute &Route,
                                                 uint64_t Origin,
                                                 const abi::AccessData &Data,
                                                 LaneMask Lanes, auto Check) {
  while (Lanes) {
    LaneMask Together = Lanes;
    bool Differ = Origin == abi::OriginsDiffer;
    uint64_t First = Differ ? Data.Origins[std::countr_zero(Lanes)] : Origin;
    followUntraced(Route, First);
    if (Differ)
      Together = lanesWhere(Data.Origins, Lanes,
                            [&](auto &Own, auto &, auto &Flags) GPUPORT_INLINE {
                              Flags = (Own - Route.Start < Route.Size) |
                                      (Own == First);
                            });
    checkBounds(Route, Data, Together);
    Check(Together);
    Lanes &= ~Together;
  }
}

GPUPORT_INLINE inline void Worker::checkEach(SiteRoute &Route, uint64_t Origin,
                                             const abi::AccessData &Data,
                                             LaneMask All) {
  forEachOrigin(Route, Origin, Data, All, [&](LaneMask Lanes) GPUPORT_INLINE {
    if (Route.CountsUnwritten) [[unlikely]]
      countUnwritten(Route, Data.Addresses, Lanes);
    if (!needsCells(Route))
      return;
    // The lanes often turn out to make a row or two.
    uint64_t Stride = Route.Site.Size;
    while (Lanes) {
      unsigned First = std::countr_zero(Lanes);
      uint64_t Base = Data.Addresses[First] - First * Stride;
      LaneMask InRow = lanesWhere(
          Data.Addresses, Lanes,
          [&](auto &Address, auto &Lane, auto &Flags) GPUPORT_INLINE {
            Flags = Address == Base + (Lane << std::countr_zero(Stride));
          });
      constexpr int ShortestRow = 4;
      if (std::popcount(InRow) < ShortestRow || !std::has_single_bit(Stride) ||
          !tryRow(Route, Base, Stride, InRow))
        break;
      Lanes &= ~InRow;
    }
    forEachLane(Lanes, [&](unsigned Lane) GPUPORT_INLINE {
      touchLane(Route, Data.Addresses[Lane], Lane);
    });
  });
}

GPUPORT_INLINE inline void Worker::atomic(SiteRoute &Route, uint64_t Origin,
                                          abi::AccessData &Data, LaneMask All) {
  forEachOrigin(Route, Origin, Data, All, [&](LaneMask Lanes) GPUPORT_INLINE {
    if (abi::AtomicOperation(Route.Site.Operand) == abi::AtomicOperation::Swap)
      checkSwaps(Route, Data, Lanes);
    if (needsCells(Route)) {
      // A mark says nothing of the lane, so one will do for a run of them.
      uint64_t Marked = 0;
      forEachLane(Lanes, [&](unsigned Lane) GPUPORT_INLINE {
        uint64_t Address = Data.Addresses[Lane];
        if (Address != Marked)
          touchLane(Route, Address, Lane);
        Marked = Route.Mode == SiteRoute::Marking ? Address : 0;
      });
    }
    makeAtomics(Route, Data, Lanes);
  });
}

template <class Word>
static void gather(abi::AccessData &Data, LaneMask Lanes) {
  forEachLane(Lanes, [&](unsigned Lane) {
    std::memcpy(reinterpret_cast<char *>(Data.Values) + Lane * sizeof(Word),
                reinterpret_cast<void *>(Data.Addresses[Lane]), sizeof(Word));
  });
}

template <class Word>
static void scatter(abi::AccessData &Data, LaneMask Lanes) {
  forEachLane(Lanes, [&](unsigned Lane) {
    std::memcpy(reinterpret_cast<void *>(Data.Addresses[Lane]),
                reinterpret_cast<char *>(Data.Values) + Lane * sizeof(Word),
                sizeof(Word));
  });
}

extern "C" {

GPUPORT_VECTOR_CODE void
__gpuport_warp_check_row(SiteRoute *Route, uint64_t Origin, uint64_t Base,
                         uint64_t Stride, LaneMask Lanes) {
  Worker::current().checkRow(*Route, Origin, Base, Stride, Lanes);
}

GPUPORT_VECTOR_CODE void __gpuport_warp_check_each(SiteRoute *Route,
                                                   uint64_t Origin,
                                                   const abi::AccessData *Data,
                                                   LaneMask Lanes) {
  Worker::current().checkEach(*Route, Origin, *Data, Lanes);
}

GPUPORT_VECTOR_CODE void __gpuport_warp_atomic(SiteRoute *Route,
                                               uint64_t Origin,
                                               abi::AccessData *Data,
                                               LaneMask Lanes) {
  Worker::current().atomic(*Route, Origin, *Data, Lanes);
}

void __gpuport_warp_gather(abi::AccessData *Data, uint32_t Size,
                           LaneMask Lanes) {
  constexpr std::array BySize = {gather<uint8_t>, gather<uint16_t>,
                                 gather<uint32_t>, gather<uint64_t>};
  BySize[std::countr_zero(Size)](*Data, Lanes);
}

void __gpuport_warp_scatter(abi::AccessData *Data, uint32_t Size,
                            LaneMask Lanes) {
  constexpr std::array BySize = {scatter<uint8_t>, scatter<uint16_t>,
                                 scatter<uint32_t>, scatter<uint64_t>};
  BySize[std::countr_zero(Size)](*Data, Lanes);
}
}

} // namespace gpuport::rt::warp

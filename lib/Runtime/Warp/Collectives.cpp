// The collectives of a gang, whose lanes are all there already.

#include "Runtime/Core/Program.h"
#include "Runtime/Engine/Meetings.h"
#include "Runtime/Warp/Worker.h"

namespace gpuport::rt::warp {

using abi::Collective;

/// Those of \p Lanes whose element of \p Numbers is \p Wanted.
GPUPORT_INLINE static inline LaneMask
lanesWith(const uint32_t *Numbers, uint32_t Wanted, LaneMask Lanes) {
  LaneMask Found = 0;
  for (unsigned First = 0; First < unsigned(std::bit_width(Lanes));
       First += CellsPerLine) {
    LineVector Some;
    std::memcpy(&Some, Numbers + First, sizeof Some);
    Found |= LaneMask{cellsWhere(Some == Wanted)} << First;
  }
  return Found & Lanes;
}

void Worker::shuffle(Collective Which, abi::MeetingData &Data, LaneMask Lanes) {
  // AMD's lanes read zeros beyond the end of the block. What another absent
  // lane gives is a fault if it is used, which only the fibers follow.
  LaneMask Absent =
      Which == Collective::Shuffle ? ~Lanes : Running->Lanes & ~Lanes;
  forEachLane(Lanes, [&](unsigned Lane) {
    uint32_t Source = Data.Operands[Lane];
    if (Source >= Width || Absent >> Source & 1)
      suspect();
    Data.Results[0][Lane] = Lanes >> Source & 1 ? Data.Values[0][Source] : 0;
  });
}

GPUPORT_INLINE inline void Worker::noteMeeting(bool IsWhole, bool Orders) {
  if (!IsWhole) {
    HasMetInPart = true;
    if (OrderedLanes & (OrderedLanes - 1))
      suspect();
    return;
  }
  if (Orders) {
    tick();
    Present = Moment(Time, BlockStart);
  }
  if (OrderedLanes)
    releaseAtomics();
}

[[gnu::noinline]] void Worker::resolve(Collective Which, abi::MeetingData &Data,
                                       LaneMask Lanes) {
  using enum Collective;
  bool IsWide = Which == MatchAny || Which == MatchAll || Which == WaveGather ||
                Which == WaveFirst;
  bool HasOperand =
      Which == Reduce || Which == WaveGather || Which == WaveScatter;
  MeetingSlot Slots[abi::WidestGang];
  void *Places[abi::WidestGang];
  forEachLane(Lanes, [&](unsigned Lane) {
    auto Whole = [&](const auto &Halves) {
      return Halves[0][Lane] | (IsWide ? uint64_t{Halves[1][Lane]} << 32 : 0);
    };
    Slots[Lane] = {Whole(Data.Values), HasOperand ? Data.Operands[Lane] : 0,
                   Which == WaveGather ? Whole(Data.Results) : 0};
    Places[Lane] = &Slots[Lane];
  });
  resolverOf(Which)(Lanes, Places);
  forEachLane(Lanes, [&](unsigned Lane) {
    Data.Results[0][Lane] = Slots[Lane].Result;
    Data.Results[1][Lane] = Slots[Lane].Result >> 32;
  });
}

GPUPORT_INLINE inline void Worker::meet(Collective Which,
                                        abi::MeetingData &Data, LaneMask All) {
  using enum Collective;
  bool IsWhole = All == Running->Lanes;
  for (LaneMask Left = All; Left;) {
    LaneMask Lanes = Left;
    if (Which < Converge) {
      uint32_t Members = Data.Members[std::countr_zero(Left)];
      Lanes = lanesWith(Data.Members, Members, Left);
      if (Lanes != (Members & Running->Lanes))
        suspect();
      IsWhole &= Lanes == All;
    }
    if (Which == Shuffle || Which == WaveShuffle) {
      shuffle(Which, Data, Lanes);
    } else if (Which == Ballot || Which == ConvergedBallot) {
      LaneMask Votes = lanesWith(Data.Values[0], 1, Lanes);
      // Warp code takes a ballot that is the same for all from the first lane.
      forEachLane(Which == Ballot ? Lanes : Lanes & -Lanes, [&](unsigned Lane) {
        Data.Results[0][Lane] = Votes;
        Data.Results[1][Lane] = Votes >> 32;
      });
    } else if (Which != SyncWarp && Which != Converge && Which != WaveBarrier) {
      resolve(Which, Data, Lanes);
    }
    Left &= ~Lanes;
  }

  // NVIDIA's lanes stay in step, but that orders nothing.
  noteMeeting(IsWhole, Which != Converge || gpu().Lang == Language::Hip);
}

/// Warp code has made one or more shuffles of all the gang's lanes by itself.
extern "C" void __gpuport_warp_shuffled() {
  Worker::current().noteMeeting(/*IsWhole=*/true, /*Orders=*/true);
}

extern "C" GPUPORT_VECTOR_CODE void
__gpuport_warp_meet(Collective Which, abi::MeetingData *Data, LaneMask Lanes) {
  Worker::current().meet(Which, *Data, Lanes);
}

} // namespace gpuport::rt::warp

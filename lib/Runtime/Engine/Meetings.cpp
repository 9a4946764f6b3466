#include "Runtime/Engine/Meetings.h"

#include "Runtime/Operations.h"

#include <algorithm>
#include <bit>

namespace gpuport::rt {
namespace {

using Slot = MeetingSlot;

/// The lanes that have met.
struct Meeting {
  LaneMask Present;
  void *const *Slots;

  Slot &operator[](unsigned Lane) const {
    return *static_cast<Slot *>(Slots[Lane]);
  }
  Slot &first() const { return (*this)[std::countr_zero(Present)]; }
  bool has(unsigned Lane) const { return Lane < 64 && (Present >> Lane & 1); }

  /// Calls \p Visit with each lane's number and slot, in order.
  void forEach(auto Visit) const {
    for (LaneMask Left = Present; Left; Left &= Left - 1) {
      unsigned Lane = std::countr_zero(Left);
      Visit(Lane, (*this)[Lane]);
    }
  }
  LaneMask lanesWith(uint64_t Value) const {
    LaneMask Lanes = 0;
    forEach([&](unsigned Lane, Slot &S) {
      Lanes |= LaneMask{S.Value == Value} << Lane;
    });
    return Lanes;
  }
  void giveAll(uint64_t Result) const {
    forEach([&](unsigned, Slot &S) { S.Result = Result; });
  }
};

template <void (*Compute)(Meeting)>
void resolve(LaneMask Present, void *const *Slots) {
  Compute({Present, Slots});
}

void nothing(Meeting) {}

void gather(Meeting Lanes) {
  Lanes.forEach([&](unsigned, Slot &S) {
    if (Lanes.has(S.Operand))
      S.Result = Lanes[S.Operand].Value;
  });
}

/// Of several lanes that write to one, the highest wins.
void scatter(Meeting Lanes) {
  Lanes.forEach([&](unsigned, Slot &S) {
    if (Lanes.has(S.Operand))
      Lanes[S.Operand].Result = S.Value;
  });
}

void broadcastFirst(Meeting Lanes) { Lanes.giveAll(Lanes.first().Value); }

void ballot(Meeting Lanes) { Lanes.giveAll(Lanes.lanesWith(1)); }

void matchAny(Meeting Lanes) {
  Lanes.forEach(
      [&](unsigned, Slot &S) { S.Result = Lanes.lanesWith(S.Value); });
}

void matchAll(Meeting Lanes) {
  bool Same = Lanes.lanesWith(Lanes.first().Value) == Lanes.Present;
  Lanes.giveAll(Same ? Lanes.Present : 0);
}

uint32_t combine(abi::Reduction Operation, uint32_t X, uint32_t Y) {
  switch (Operation) {
  case abi::Reduction::Add:
    return X + Y;
  case abi::Reduction::And:
    return X & Y;
  case abi::Reduction::Or:
    return X | Y;
  case abi::Reduction::Xor:
    return X ^ Y;
  case abi::Reduction::SignedMin:
    return std::min<int32_t>(X, Y);
  case abi::Reduction::SignedMax:
    return std::max<int32_t>(X, Y);
  case abi::Reduction::UnsignedMin:
    return std::min(X, Y);
  case abi::Reduction::UnsignedMax:
    return std::max(X, Y);
  }
  __builtin_unreachable();
}

void reduce(Meeting Lanes) {
  Slot &First = Lanes.first();
  uint32_t Total = First.Value;
  Lanes.forEach([&](unsigned, Slot &S) {
    if (&S != &First)
      Total = combine(abi::Reduction(First.Operand), Total, S.Value);
  });
  Lanes.giveAll(Total);
}

} // namespace

Resolver resolverOf(abi::Collective Which) {
  using enum abi::Collective;
  switch (Which) {
  case SyncWarp:
  case Converge:
  case WaveBarrier:
    return resolve<nothing>;
  case Shuffle:
  case WaveGather:
  case WaveShuffle:
    return resolve<gather>;
  case Ballot:
  case ConvergedBallot:
    return resolve<ballot>;
  case MatchAny:
    return resolve<matchAny>;
  case MatchAll:
    return resolve<matchAll>;
  case Reduce:
    return resolve<reduce>;
  case WaveScatter:
    return resolve<scatter>;
  case WaveFirst:
    return resolve<broadcastFirst>;
  }
  __builtin_unreachable();
}

} // namespace gpuport::rt

// What lanes compute when they meet. CUDA's collectives name their lanes by a
// mask; AMD's take whoever has converged.

#include "Runtime/Checks/AbsentLanes.h"
#include "Runtime/Core/Program.h"
#include "Runtime/Device/Operations.h"
#include "Runtime/Engine/Lanes.h"

#include <algorithm>
#include <bit>

namespace gpuport::rt {
namespace {

struct Slot {
  uint64_t Value = 0;
  /// Another lane, or the operation.
  uint32_t Operand = 0;
  uint64_t Result = 0;
};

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

template <void (*Compute)(Meeting)> uint64_t byMask(uint32_t Mask, Slot Own) {
  meetByMask(Mask, &Own, resolve<Compute>);
  return Own.Result;
}

template <void (*Compute)(Meeting)> uint64_t converged(Slot Own) {
  meetConverged(&Own, resolve<Compute>);
  return Own.Result;
}

void nothing(Meeting) {}

/// A lane whose source is absent keeps the result that it came with.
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

/// No value comes with this mark.
constexpr uint64_t Absent = ~uint64_t{0};

uint64_t markIfAbsent(uint64_t Gathered) {
  return Gathered == Absent ? uint64_t{markOfAbsentLane()} << 32 : Gathered;
}

} // namespace

extern "C" {

void __gpuport_sync_warp(uint32_t Mask) { byMask<nothing>(Mask, {}); }

uint32_t __gpuport_shuffle(uint32_t Mask, uint32_t Value, uint32_t Source) {
  return byMask<gather>(Mask, {Value, Source});
}

/// The upper half of \p Value is a mark that travels with it.
uint64_t __gpuport_marked_shuffle(uint32_t Mask, uint64_t Value,
                                  uint32_t Source) {
  return markIfAbsent(byMask<gather>(Mask, {Value, Source, Absent}));
}

uint32_t __gpuport_ballot(uint32_t Mask, uint32_t Vote) {
  return byMask<ballot>(Mask, {Vote});
}

uint32_t __gpuport_match_any(uint32_t Mask, uint64_t Value) {
  return byMask<matchAny>(Mask, {Value});
}

uint32_t __gpuport_match_all(uint32_t Mask, uint64_t Value) {
  return byMask<matchAll>(Mask, {Value});
}

uint32_t __gpuport_reduce(uint32_t Mask, uint32_t Value, uint32_t Operation) {
  return byMask<reduce>(Mask, {Value, Operation});
}

[[noreturn]] void __gpuport_exit() { exitThread(); }

void __gpuport_line_up() { lineUpToPrint(); }

void __gpuport_wave_barrier() { converged<nothing>({}); }

uint64_t __gpuport_converged_ballot(uint32_t Vote) {
  return converged<ballot>({Vote});
}

uint64_t __gpuport_wave_gather(uint64_t Value, uint32_t Source,
                               uint64_t Fallback) {
  return converged<gather>({Value, Source, Fallback});
}

uint32_t __gpuport_wave_shuffle(uint32_t Value, uint32_t Source) {
  return converged<gather>({Value, Source});
}

/// Lanes beyond the end of the block are not marked: code for 32 lanes leaves
/// half of a wider wavefront empty, and reads zeros there.
uint64_t __gpuport_marked_wave_shuffle(uint64_t Value, uint32_t Source) {
  const abi::Thread &Self = currentThread();
  bool Exists =
      (Self.Rank & -gpu().WarpSize) + Source < Self.Group->Size.volume();
  return markIfAbsent(converged<gather>({Value, Source, Exists ? Absent : 0}));
}

uint32_t __gpuport_wave_scatter(uint32_t Value, uint32_t Destination) {
  return converged<scatter>({Value, Destination});
}

uint64_t __gpuport_wave_first(uint64_t Value) {
  return converged<broadcastFirst>({Value});
}
}

} // namespace gpuport::rt

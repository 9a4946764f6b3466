// The collectives that a thread on a fiber calls. CUDA's name their lanes by a
// mask; AMD's take whoever has converged.

#include "Runtime/Checks/AbsentLanes.h"
#include "Runtime/Core/Program.h"
#include "Runtime/Engine/Meetings.h"

namespace gpuport::rt {
namespace {

using enum abi::Collective;

uint64_t byMask(abi::Collective Which, uint32_t Mask, MeetingSlot Own) {
  meetByMask(Mask, &Own, resolverOf(Which));
  return Own.Result;
}

uint64_t converged(abi::Collective Which, MeetingSlot Own) {
  meetConverged(&Own, resolverOf(Which));
  return Own.Result;
}

/// No value comes with this mark.
constexpr uint64_t Absent = ~uint64_t{0};

uint64_t markIfAbsent(uint64_t Gathered) {
  return Gathered == Absent ? uint64_t{markOfAbsentLane()} << 32 : Gathered;
}

} // namespace

extern "C" {

void __gpuport_sync_warp(uint32_t Mask) { byMask(SyncWarp, Mask, {}); }

uint32_t __gpuport_shuffle(uint32_t Mask, uint32_t Value, uint32_t Source) {
  return byMask(Shuffle, Mask, {Value, Source});
}

/// The upper half of \p Value is a mark that travels with it.
uint64_t __gpuport_marked_shuffle(uint32_t Mask, uint64_t Value,
                                  uint32_t Source) {
  return markIfAbsent(byMask(Shuffle, Mask, {Value, Source, Absent}));
}

uint32_t __gpuport_ballot(uint32_t Mask, uint32_t Vote) {
  return byMask(Ballot, Mask, {Vote});
}

uint32_t __gpuport_match_any(uint32_t Mask, uint64_t Value) {
  return byMask(MatchAny, Mask, {Value});
}

uint32_t __gpuport_match_all(uint32_t Mask, uint64_t Value) {
  return byMask(MatchAll, Mask, {Value});
}

uint32_t __gpuport_reduce(uint32_t Mask, uint32_t Value, uint32_t Operation) {
  return byMask(Reduce, Mask, {Value, Operation});
}

[[noreturn]] void __gpuport_exit() {
  threads().exitThread();
  __builtin_unreachable();
}

void __gpuport_line_up() { lineUpToPrint(); }

void __gpuport_wave_barrier() { converged(WaveBarrier, {}); }

uint64_t __gpuport_converged_ballot(uint32_t Vote) {
  return converged(ConvergedBallot, {Vote});
}

uint64_t __gpuport_wave_gather(uint64_t Value, uint32_t Source,
                               uint64_t Fallback) {
  return converged(WaveGather, {Value, Source, Fallback});
}

uint32_t __gpuport_wave_shuffle(uint32_t Value, uint32_t Source) {
  return converged(WaveGather, {Value, Source});
}

/// Lanes beyond the end of the block are not marked: code for 32 lanes leaves
/// half of a wider wavefront empty, and reads zeros there.
uint64_t __gpuport_marked_wave_shuffle(uint64_t Value, uint32_t Source) {
  const abi::Thread &Self = currentThread();
  bool Exists =
      (Self.Rank & -gpu().WarpSize) + Source < Self.Group->Size.volume();
  return markIfAbsent(
      converged(WaveGather, {Value, Source, Exists ? Absent : 0}));
}

uint32_t __gpuport_wave_scatter(uint32_t Value, uint32_t Destination) {
  return converged(WaveScatter, {Value, Destination});
}

uint64_t __gpuport_wave_first(uint64_t Value) {
  return converged(WaveFirst, {Value});
}
}

} // namespace gpuport::rt

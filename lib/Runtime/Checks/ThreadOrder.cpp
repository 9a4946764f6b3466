#include "Runtime/Checks/ThreadOrder.h"

#include "Runtime/Core/Program.h"

#include <bit>

namespace gpuport::rt {

void ThreadOrder::beginLaunch(const Launch &What) {
  LaunchStart = AllMet = ++Now;
  Grid = What.Grid;
  Threads = What.Block.volume();
  WarpSize = gpu().WarpSize;
  Interleaved = false;
  Seats.clear();
  Turns.clear();
  Blocks.clear();
}

void ThreadOrder::blockRuns(unsigned Seat, abi::Dim3 Index, bool IsNew) {
  TurnStart = ++Now;
  if (Seat >= Seats.size())
    Seats.resize(Seat + 1);
  Running = &Seats[Seat];
  Interleaved |= !IsNew;
  // The times left by the seat's last block are too early to order anything.
  if (IsNew) {
    Running->Linear = Index.X + Grid.X * (Index.Y + uint64_t{Grid.Y} * Index.Z);
    Running->Start = Running->Met = Now;
    Running->Acquired = Running->AllAcquired = 0;
    Running->HasFinerOrder = false;
    Running->Warps.assign((Threads + WarpSize - 1) / WarpSize, {});
    Running->ThreadAcquired.resize(Threads);
    Running->Released.resize(Threads);
  }
  Turns.emplace_back(Now, Running->Linear);
}

uint64_t ThreadOrder::blockAt(Time When) const {
  return std::prev(std::ranges::upper_bound(Turns, When, {},
                                            &std::pair<Time, uint64_t>::first))
      ->second;
}

void ThreadOrder::lanesMet(unsigned Warp, LaneMask Lanes, bool IsWhole) {
  WarpState &State = Running->Warps[Warp];
  ++Now;
  Running->HasFinerOrder = true;
  State.AllAcquired = State.Acquired;
  if (IsWhole) {
    State.Met = Now;
    return;
  }
  if (std::has_single_bit(Lanes))
    return;
  // Each lane learns what the others knew.
  Running->PairMet.resize(size_t{Threads} * WarpSize);
  auto RowOf = [&](LaneMask Rest) {
    size_t Rank = Warp * WarpSize + std::countr_zero(Rest);
    return std::span(Running->PairMet).subspan(Rank * WarpSize, WarpSize);
  };
  std::span<Time> Known = RowOf(Lanes);
  for (LaneMask Rest = Lanes; Rest; Rest &= Rest - 1) {
    std::ranges::transform(Known, RowOf(Rest), Known.begin(), std::ranges::max);
    Known[std::countr_zero(Rest)] = Now;
  }
  for (LaneMask Rest = Lanes & (Lanes - 1); Rest; Rest &= Rest - 1)
    std::ranges::copy(Known, RowOf(Rest).begin());
}

void ThreadOrder::blockMet() {
  Running->Met = ++Now;
  Running->AllAcquired = Running->Acquired;
}

void ThreadOrder::gridMet() {
  AllMet = ++Now;
  for (BlockState &Block : Seats)
    Block.Met = Now;
}

void ThreadOrder::acquire(uint32_t Rank) {
  Running->HasFinerOrder = true;
  Running->ThreadAcquired[Rank] = Running->Warps[Rank / WarpSize].Acquired =
      Running->Acquired = ++Now;
}

/// A fence releases the thread's own accesses, and those it knows to be over.
void ThreadOrder::publish(std::vector<Time> &ByThread, uint32_t Rank) const {
  ByThread[Rank] = Now;
  Time WarpMet = Running->Warps[Rank / WarpSize].Met;
  if (WarpMet < Running->Met && Running->PairMet.empty())
    return;
  uint32_t First = Rank / WarpSize * WarpSize;
  for (uint32_t Lane = 0; Lane < WarpSize && First + Lane < Threads; ++Lane) {
    Time Met =
        Running->PairMet.empty() ? 0 : Running->PairMet[Rank * WarpSize + Lane];
    ByThread[First + Lane] = std::max({ByThread[First + Lane], WarpMet, Met});
  }
}

void ThreadOrder::release(uint32_t Rank, bool IsDeviceWide) {
  ++Now;
  publish(Running->Released, Rank);
  if (!IsDeviceWide)
    return;
  Published &Visible = Blocks[Running->Linear];
  Visible.Whole = Running->Met;
  Visible.ByThread.resize(Threads);
  publish(Visible.ByThread, Rank);
}

/// An atomic needs no fence to be seen by another.
bool ThreadOrder::wasAcquired(Stamp Earlier, uint32_t Rank,
                              Time Released) const {
  Time Acquired = std::max({Running->ThreadAcquired[Rank],
                            Running->Warps[Rank / WarpSize].AllAcquired,
                            Running->AllAcquired});
  return Acquired > Running->Start && Earlier.time() < Acquired &&
         (Earlier.time() < Released || Earlier.site().Flags & abi::Atomic);
}

bool ThreadOrder::precedesInBlock(Stamp Earlier, uint32_t Rank) const {
  uint32_t Other = Earlier.rank();
  Time When = Earlier.time();
  // A warp's size is a power of two.
  if ((Other ^ Rank) < WarpSize) {
    if (When < Running->Warps[Rank >> std::countr_zero(WarpSize)].Met)
      return true;
    if (!Running->PairMet.empty() &&
        When < Running->PairMet[Rank * WarpSize + (Other & (WarpSize - 1))])
      return true;
  }
  return Running->Acquired &&
         wasAcquired(Earlier, Rank, Running->Released[Other]);
}

bool ThreadOrder::precedesInGrid(Stamp Earlier, uint32_t Rank) const {
  uint64_t Linear = blockAt(Earlier.time());
  if (Linear == Running->Linear)
    return precedes(Earlier, Rank, /*IsShared=*/true);
  auto Visible = Blocks.find(Linear);
  return wasAcquired(Earlier, Rank,
                     Visible == Blocks.end()
                         ? 0
                         : std::max(Visible->second.Whole,
                                    Visible->second.ByThread[Earlier.rank()]));
}

} // namespace gpuport::rt

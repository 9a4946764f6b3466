// How a gang's atomics get the results that they would have on fibers.

#include "Runtime/Warp/Worker.h"

#include <numeric>

namespace gpuport::rt::warp {

using abi::AtomicOperation;

/// Each cell must see the lanes in ascending order, until they next meet.
void Worker::checkOrder(const abi::AccessData &Data, uint32_t Size,
                        LaneMask Lanes) {
  constexpr size_t MostMade = 1024;
  forEachLane(Lanes, [&](unsigned Lane) {
    if (MadeBy >> Lane <= 1)
      return;
    uint64_t Own = Data.Addresses[Lane];
    if (Made.size() > MostMade ||
        std::ranges::any_of(Made, [&](const MadeUpdate &Old) {
          return Old.Lane > Lane && Old.Address < Own + Size &&
                 Own < Old.Address + Old.Size;
        }))
      suspect();
  });
  MadeBy |= Lanes;
  if (Made.size() <= MostMade)
    forEachLane(Lanes, [&](unsigned Lane) {
      Made.push_back({Data.Addresses[Lane], Size, Lane});
    });
}

/// A swap that fails only reads. That is the same as an update only where the
/// launch has made one already.
void Worker::checkSwaps(const SiteRoute &Route, const abi::AccessData &Data,
                        LaneMask Lanes) {
  if (Route.Mode == SiteRoute::InShared)
    return;
  forEachLane(Lanes, [&](unsigned Lane) {
    uint64_t Address = Data.Addresses[Lane];
    if (std::memcmp(reinterpret_cast<void *>(Address), &Data.Others[Lane],
                    Route.Site.Size) == 0)
      return;
    size_t Offset = Address - Route.Start;
    size_t Cell = Offset % PageBytes >> Route.Shift;
    const Page *In = Route.Directory[Offset / PageBytes];
    if (!In || !(cellsOf(In->Lines[Cell / CellsPerLine], Touch::Update) >>
                     Cell % CellsPerLine &
                 1))
      suspect();
  });
}

void Worker::makeAtomics(const SiteRoute &Route, abi::AccessData &Data,
                         LaneMask Lanes) {
  bool IsShared = Route.Mode == SiteRoute::InShared;
  const SpacePlan &Space = IsShared ? Try.Chosen.Shared : Try.Chosen.Global;
  auto Operation = AtomicOperation(Route.Site.Operand);
  bool IsWide = Route.Site.Size == sizeof(uint64_t);
  auto UpdateOf = [&](unsigned Lane) {
    return Update{Data.Addresses[Lane],
                  Data.Values[Lane],
                  Operation == AtomicOperation::Swap ? Data.Others[Lane] : 0,
                  Operation,
                  IsWide,
                  IsShared,
                  uint8_t(Lane)};
  };
  if (!Space.Commutes) {
    OrderedLanes |= Lanes;
    // On fibers, the lanes that kept out of a meeting would have gone ahead.
    if (HasMetInPart && !std::has_single_bit(OrderedLanes))
      suspect();
  }

  if (Space.Order == AtomicOrder::Deferred) {
    std::vector<Update> &Log = Space.Commutes ? Released : Held;
    forEachLane(Lanes, [&](unsigned Lane) { Log.push_back(UpdateOf(Lane)); });
    if (IsShared)
      Route.Variable->HasDeferredAtomics = true;
    if (Space.Commutes)
      deliverAtomics();
    else if (Try.GlobalAtomics.isFull(Held.size()))
      suspect();
  } else if (Space.Commutes && Operation == AtomicOperation::Add && !IsWide) {
    forEachLane(Lanes, [&](unsigned Lane) {
      *reinterpret_cast<uint32_t *>(Data.Addresses[Lane]) += Data.Values[Lane];
    });
  } else {
    if (!Space.Commutes)
      checkOrder(Data, Route.Site.Size, Lanes);
    forEachLane(Lanes, [&](unsigned Lane) {
      Data.Values[Lane] = UpdateOf(Lane).make();
    });
  }
}

void Worker::deliverAtomics() {
  // A batch is worth a turn at the lock, and still fits the cache.
  constexpr size_t Batch = 1024;
  if (Released.size() < Batch)
    return;
  Try.GlobalAtomics.offer(FirstOfRun, Released);
  if (Try.GlobalAtomics.isFull(Released.size()))
    suspect();
}

/// The gang has met, or its turn has ended.
void Worker::releaseAtomics() {
  Made.clear();
  MadeBy = 0;
  if (Held.empty())
    return;
  if (!std::ranges::is_sorted(Held, {}, &Update::Lane)) {
    std::array<size_t, abi::WidestGang> Places = {};
    for (const Update &Own : Held)
      ++Places[Own.Lane];
    std::exclusive_scan(Places.begin(), Places.end(), Places.begin(),
                        size_t{0});
    Sorted.resize(Held.size());
    for (const Update &Own : Held)
      Sorted[Places[Own.Lane]++] = Own;
    Held.swap(Sorted);
  }
  for (const Update &Own : Held)
    Own.IsShared ? void(Own.make()) : Released.push_back(Own);
  Held.clear();
  for (SharedVariable &Variable : Shared)
    Variable.HasDeferredAtomics = false;
  deliverAtomics();
}

} // namespace gpuport::rt::warp

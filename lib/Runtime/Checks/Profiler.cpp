#include "Runtime/Checks/Profiler.h"

#include "Runtime/Checks/Rehearsal.h"
#include "Runtime/Checks/RequestCost.h"
#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Program.h"
#include "Runtime/Engine/Monitor.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>

namespace gpuport::rt {
namespace {

// Each count of requests is followed by that of their cost.
enum Counter {
  GlobalLoadRequests,
  GlobalLoadSectors,
  GlobalStoreRequests,
  GlobalStoreSectors,
  SharedLoadRequests,
  SharedLoadConflicts,
  SharedStoreRequests,
  SharedStoreConflicts,
  Atomics,
  Barriers,
  Branches,
  DivergentBranches,
  ActiveLanes,
  LaneSlots,
  CounterCount
};

constexpr const char *CounterNames[CounterCount] = {"global_load_requests",
                                                    "global_load_sectors",
                                                    "global_store_requests",
                                                    "global_store_sectors",
                                                    "shared_load_requests",
                                                    "shared_load_conflicts",
                                                    "shared_store_requests",
                                                    "shared_store_conflicts",
                                                    "atomics",
                                                    "barriers",
                                                    "branches",
                                                    "divergent_branches",
                                                    "active_lanes",
                                                    "lane_slots"};

using Counters = std::array<uint64_t, CounterCount>;

/// Later launches get their totals only, to bound the journal.
constexpr uint64_t LaunchesInDetail = 1000;

enum SampleKind { Global, Shared, Branch };

/// The costliest of a line's requests of one kind, for a picture.
struct Sample {
  int Cost = -1;
  JsonObject Description;
};

struct Line {
  const abi::Site *Where = nullptr;
  Counters Counts = {};
  std::array<Sample, 3> Samples;
};

using LineKey = std::pair<std::string_view, uint32_t>;

LineKey keyOf(const abi::Site *Where) {
  return Where ? LineKey(Where->File, Where->Line) : LineKey();
}

JsonObject toJson(const Counters &Counts) {
  JsonObject Object;
  for (unsigned I = 0; I < CounterCount; ++I)
    Object.add(CounterNames[I], Counts[I]);
  return Object;
}

JsonObject toJson(abi::Dim3 Size) {
  return JsonObject().add("x", Size.X).add("y", Size.Y).add("z", Size.Z);
}

/// Keeps \p Lanes if they are the costliest so far. \p Origin is subtracted.
void sample(Sample &Kept, unsigned Cost, const char *Kind, unsigned Bytes,
            std::span<const LaneAccess> Lanes, uintptr_t Origin) {
  if (int(Cost) <= Kept.Cost)
    return;
  std::vector<JsonObject> Described;
  for (const LaneAccess &Access : Lanes)
    Described.push_back(JsonObject()
                            .add("lane", Access.Lane)
                            .add("value", int64_t(Access.Address - Origin)));
  Kept = {int(Cost), JsonObject()
                         .add("kind", Kind)
                         .add("bytes", Bytes)
                         .add("cost", Cost)
                         .add("lanes", Described)};
}

class Profiler final : public Observer {
public:
  Line &lineAt(const abi::Site *Where);
  void countAccess(const abi::Access &Site, std::vector<LaneAccess> &Lanes);
  void countBranch(std::span<const LaneAccess> Lanes);

private:
  void countRequest(const abi::Access &Site, unsigned Bytes,
                    std::span<const LaneAccess> Lanes, bool IsShared);
  Line &countLanes(size_t Active);
  void launchEnded(const Launch &What, std::span<Allocation *const>) override;
  void transferred(const Transfer &What) override;
  void programEnded() override;

  std::map<LineKey, Line> Lines;
  uint64_t Launches = 0;
  struct Copies {
    const abi::Site *Where = nullptr;
    uint64_t Bytes = 0;
  };
  std::map<std::pair<LineKey, std::string>, Copies> Copied;
};

Profiler *Instance = nullptr;

[[maybe_unused]] const bool Registered = atProgramStart([] {
  if (isProfiled())
    addObserver(*(Instance = new Profiler));
});

Line &Profiler::lineAt(const abi::Site *Where) {
  Where = userSite(Where);
  return Lines.try_emplace(keyOf(Where), Where).first->second;
}

Line &Profiler::countLanes(size_t Active) {
  Line &Here = lineAt(currentThread().Where);
  Here.Counts[ActiveLanes] += Active;
  Here.Counts[LaneSlots] += gpu().WarpSize;
  return Here;
}

void Profiler::countRequest(const abi::Access &Site, unsigned Bytes,
                            std::span<const LaneAccess> Lanes, bool IsShared) {
  if (Lanes.empty())
    return;
  Line &Here = countLanes(Lanes.size());
  bool IsWrite = Site.Flags & abi::Writes;
  if (IsWrite && Site.Flags & (abi::Atomic | abi::Reads)) {
    Here.Counts[Atomics] += Lanes.size();
    return;
  }
  unsigned Requests =
      IsShared ? (IsWrite ? SharedStoreRequests : SharedLoadRequests)
               : (IsWrite ? GlobalStoreRequests : GlobalLoadRequests);
  unsigned Cost =
      IsShared ? countBankConflicts(Lanes, Bytes) : countSectors(Lanes, Bytes);
  ++Here.Counts[Requests];
  Here.Counts[Requests + 1] += Cost;
  constexpr uintptr_t RowBytes = 128;
  uintptr_t Lowest = std::ranges::min(Lanes, {}, &LaneAccess::Address).Address;
  sample(Here.Samples[IsShared ? Shared : Global], Cost,
         IsShared ? "shared" : "global", Bytes, Lanes, Lowest & -RowBytes);
}

void Profiler::countAccess(const abi::Access &Site,
                           std::vector<LaneAccess> &Lanes) {
  std::vector<LaneAccess> InShared;
  std::erase_if(Lanes, [&](const LaneAccess &Access) {
    abi::AddressSpace Space =
        spaceInRehearsal(reinterpret_cast<const char *>(Access.Address));
    if (Space == abi::AddressSpace::Shared)
      InShared.push_back(Access);
    return Space != abi::AddressSpace::Global;
  });
  // A struct moves in pieces as wide as its alignment allows.
  for (unsigned Left = Site.Size; Left;) {
    unsigned Piece = std::min(Site.Alignment, std::bit_floor(Left));
    for (std::vector<LaneAccess> *Part : {&Lanes, &InShared}) {
      countRequest(Site, Piece, *Part, Part == &InShared);
      for (LaneAccess &Access : *Part)
        Access.Address += Piece;
    }
    Left -= Piece;
  }
}

void Profiler::countBranch(std::span<const LaneAccess> Lanes) {
  Line &Here = countLanes(Lanes.size());
  size_t Others = std::ranges::count_if(Lanes, [&](const LaneAccess &Way) {
    return Way.Address != Lanes.front().Address;
  });
  ++Here.Counts[Branches];
  if (!Others)
    return;
  ++Here.Counts[DivergentBranches];
  sample(Here.Samples[Branch], std::min(Others, Lanes.size() - Others),
         "branch", 0, Lanes, 0);
}

void Profiler::launchEnded(const Launch &What, std::span<Allocation *const>) {
  Counters Totals = {};
  std::vector<JsonObject> Details;
  for (const auto &[Key, Here] : Lines) {
    std::ranges::transform(Totals, Here.Counts, Totals.begin(), std::plus());
    if (Launches >= LaunchesInDetail)
      continue;
    std::vector<JsonObject> Samples;
    for (const Sample &Kept : Here.Samples)
      if (Kept.Cost >= 0)
        Samples.push_back(Kept.Description);
    Details.push_back(JsonObject()
                          .addSite(Here.Where)
                          .add("counters", toJson(Here.Counts))
                          .add("samples", Samples));
  }
  writeJournal("kernel", JsonObject()
                             .add("name", What.Code->Name)
                             .addSite(What.Op->Where)
                             .add("grid", toJson(What.Grid))
                             .add("block", toJson(What.Block))
                             .add("warp_size", gpu().WarpSize)
                             .add("counters", toJson(Totals))
                             .add("lines", Details));
  Lines.clear();
  ++Launches;
}

void Profiler::transferred(const Transfer &What) {
  if (!What.From || !What.To)
    return;
  auto SideOf = [](const void *Address) -> std::string {
    const Allocation *Memory = findAllocation(Address);
    return Memory && Memory->Kind != MemoryKind::Pinned &&
                   Memory->Kind != MemoryKind::Registered
               ? "device"
               : "host";
  };
  Copies &Total = Copied[{keyOf(What.Op.Where),
                          SideOf(What.From) + " to " + SideOf(What.To)}];
  Total = {What.Op.Where, Total.Bytes + What.Bytes};
}

void Profiler::programEnded() {
  for (const auto &[Key, Total] : Copied)
    writeJournal("copies", JsonObject()
                               .addSite(Total.Where)
                               .add("direction", Key.second)
                               .add("bytes", Total.Bytes));
}

struct Slot {
  uintptr_t Value;
  /// Null for a branch.
  const abi::Access *Site;
};

void countTogether(LaneMask Present, void *const *Slots) {
  std::vector<LaneAccess> Lanes;
  Lanes.reserve(std::popcount(Present));
  const abi::Access *Site = nullptr;
  for (; Present; Present &= Present - 1) {
    unsigned Lane = std::countr_zero(Present);
    const auto &Own = *static_cast<const Slot *>(Slots[Lane]);
    Lanes.push_back({Lane, Own.Value});
    Site = Own.Site;
  }
  Site ? Instance->countAccess(*Site, Lanes) : Instance->countBranch(Lanes);
}

} // namespace

void countBarrier(const abi::Site *Where) {
  ++Instance->lineAt(Where).Counts[Barriers];
}

extern "C" {

void __gpuport_count_access(const void *Address, const abi::Access *Site) {
  Slot Own = {uintptr_t(Address), Site};
  observeConverged(&Own, countTogether);
}

void __gpuport_count_branch(uint32_t Way) {
  Slot Own = {Way, nullptr};
  observeConverged(&Own, countTogether);
}
}

} // namespace gpuport::rt

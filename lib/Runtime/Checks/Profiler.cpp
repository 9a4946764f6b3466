#include "Runtime/Checks/Profiler.h"

#include "Runtime/Checks/Rehearsal.h"
#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Monitor.h"
#include "Runtime/Core/Observer.h"
#include "Runtime/Core/Program.h"
#include "Runtime/WarpAbi.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>

namespace gpuport::rt {
namespace {

using enum LaunchCounts::Counter;
using Counters = LaunchCounts::Counters;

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

/// Later launches get their totals only, to bound the journal.
constexpr uint64_t LaunchesInDetail = 1000;

JsonObject toJson(const Counters &Counts) {
  JsonObject Object;
  for (unsigned I = 0; I < CounterCount; ++I)
    Object.add(CounterNames[I], Counts[I]);
  return Object;
}

JsonObject toJson(abi::Dim3 Size) {
  return JsonObject().add("x", Size.X).add("y", Size.Y).add("z", Size.Z);
}

JsonObject toJson(const LaunchCounts::Sample &Kept, const char *Kind) {
  std::vector<JsonObject> Described;
  Described.reserve(Kept.Lanes.size());
  for (const LaneAccess &Access : Kept.Lanes)
    Described.push_back(JsonObject()
                            .add("lane", Access.Lane)
                            .add("value", int64_t(Access.Address)));
  return JsonObject()
      .add("kind", Kind)
      .add("bytes", Kept.Bytes)
      .add("cost", Kept.Cost)
      .add("lanes", Described);
}

class Profiler final : public Observer {
public:
  /// Of the present launch.
  LaunchCounts Counts;
  /// How many events the fibers have given it.
  uint64_t Events = 0;

private:
  void launchEnded(const Launch &What, std::span<Allocation *const>) override;
  void transferred(const Transfer &What) override;
  void programEnded() override;

  uint64_t Launches = 0;
  struct Copies {
    const abi::Site *Where = nullptr;
    uint64_t Bytes = 0;
  };
  std::map<std::pair<LaunchCounts::LineKey, std::string>, Copies> Copied;
};

Profiler &profiler() { return currentDevice().part<Profiler>(); }

[[maybe_unused]] const bool Registered = atProgramStart([] {
  if (isProfiled())
    addObserver(profiler());
});

void Profiler::launchEnded(const Launch &What, std::span<Allocation *const>) {
  Counters Totals = {};
  std::vector<JsonObject> Details;
  for (const auto &[Key, Here] : Counts.lines()) {
    std::ranges::transform(Totals, Here.Counts, Totals.begin(), std::plus());
    if (Launches >= LaunchesInDetail)
      continue;
    std::vector<JsonObject> Samples;
    constexpr const char *KindNames[] = {"global", "shared", "branch"};
    for (size_t Kind = 0; Kind < Here.Samples.size(); ++Kind)
      if (Here.Samples[Kind].Cost >= 0)
        Samples.push_back(toJson(Here.Samples[Kind], KindNames[Kind]));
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
  Counts = {};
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
  Copies &Total = Copied[{LaunchCounts::keyOf(What.Op.Where),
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
  uint64_t Values[abi::WidestGang];
  const abi::Access *Site =
      static_cast<const Slot *>(Slots[std::countr_zero(Present)])->Site;
  LaneMask InGlobal = 0, InShared = 0;
  for (LaneMask Left = Present; Left; Left &= Left - 1) {
    unsigned Lane = std::countr_zero(Left);
    Values[Lane] = static_cast<const Slot *>(Slots[Lane])->Value;
    if (!Site)
      continue;
    abi::AddressSpace Space =
        spaceInRehearsal(reinterpret_cast<const char *>(Values[Lane]));
    InGlobal |= LaneMask{Space == abi::AddressSpace::Global} << Lane;
    InShared |= LaneMask{Space == abi::AddressSpace::Shared} << Lane;
  }
  WarpEvent Event = {
      currentThread().Where, Present, Values, 1, {0, profiler().Events++}};
  if (!Site)
    return profiler().Counts.countBranch(Event);
  bool IsWrite = Site->Flags & abi::Writes;
  profiler().Counts.countAccess(
      Event, {Site->Size, Site->Alignment, IsWrite,
              IsWrite && Site->Flags & (abi::Atomic | abi::Reads), InGlobal,
              InShared});
}

} // namespace

LaunchCounts &launchCounts() { return profiler().Counts; }

extern "C" {

void __gpuport_count_access(const void *Address, const abi::Access *Site) {
  Slot Own = {uintptr_t(Address), Site};
  threads().observeConverged(&Own, countTogether);
}

void __gpuport_count_branch(uint32_t Way) {
  Slot Own = {Way, nullptr};
  threads().observeConverged(&Own, countTogether);
}
}

} // namespace gpuport::rt

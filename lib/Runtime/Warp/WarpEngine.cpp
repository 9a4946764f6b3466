#include "Runtime/Warp/WarpEngine.h"

#include "Runtime/Core/Device.h"
#include "Runtime/Core/Monitor.h"
#include "Runtime/Core/Program.h"
#include "Runtime/Engine/BlockQueue.h"
#include "Runtime/Engine/Crash.h"
#include "Runtime/Engine/RunOrder.h"
#include "Runtime/Engine/Workers.h"
#include "Runtime/Warp/Repeats.h"
#include "Runtime/Warp/Settle.h"
#include "Runtime/Warp/Watchdog.h"
#include "Runtime/Warp/Worker.h"

#include <unordered_map>
#include <utility>

namespace gpuport::rt {
namespace {

using namespace warp;

struct WarpEngine {
  std::unordered_map<const abi::WarpKernel *, Plan> Plans;
  std::unordered_map<const abi::Kernel *, Repeats> Launches;
  /// Those of the present launch, if it was rehearsed here.
  Tallies Counts;
  /// One for each host thread that takes part in a launch.
  std::deque<Arena> Arenas;
};

/// Empty if the code cannot run blocks of that shape.
std::vector<abi::Gang> formGangs(const abi::WarpKernel &Code, abi::Dim3 Block) {
  uint32_t Threads = Block.volume();
  uint32_t Stretch = Code.Flags & abi::NeedsWholeWarps ? Threads : Block.X;
  std::vector<abi::Gang> Gangs;
  for (uint32_t Rank = 0; Rank < Threads;) {
    uint32_t Count = std::min(Code.Width, Stretch - Rank % Stretch);
    abi::Gang &New = Gangs.emplace_back();
    New.Index = indexAt(Rank, Block);
    New.Rank = Rank;
    New.Lanes = ~LaneMask{0} >> (abi::WidestGang - Count);
    New.IsOneRow = New.Index.X + Count <= Block.X;
    if (Code.Flags & abi::NeedsOneRow) {
      if (!New.IsOneRow)
        return {};
    } else {
      for (uint32_t Lane = 0; Lane < Count; ++Lane) {
        abi::Dim3 Own = indexAt(Rank + Lane, Block);
        New.Indices[0][Lane] = Own.X;
        New.Indices[1][Lane] = Own.Y;
        New.Indices[2][Lane] = Own.Z;
      }
    }
    Rank += Count;
  }
  return Gangs;
}

/// Leaves what it wrote, and returns the workers that took part.
std::deque<Worker> runBlocks(Attempt &Try, std::deque<Arena> &Arenas) {
  const Launch &What = Try.What;
  unsigned Count = Try.Chosen.Global.Order == AtomicOrder::AtOnce
                       ? 1
                       : workersWorthWaking(What);
  if (Arenas.size() < Count)
    Arenas.resize(Count);
  std::optional<WatchdogScope> Watched;
  if (Count > 1 ||
      (Try.Chosen.Global.Order == AtomicOrder::Deferred &&
       std::ranges::any_of(std::span(Try.Code.Sites, Try.Code.SiteCount),
                           [](const abi::WarpSite &Site) {
                             return Site.Flags & abi::SiteIsAtomic;
                           })))
    Watched.emplace(Try);
  BlockQueue Queue(What.Grid.volume(), Count);
  std::deque<Worker> Workers;
  auto Work = [&] {
    KernelCrashScope Scope(What);
    Worker *Own = nullptr;
    Queue.drain([&](uint64_t First, uint64_t End) {
      if (!Own) {
        std::scoped_lock Guard(Try.Lock);
        Own = &Workers.emplace_back(Try, Arenas[Workers.size()]);
      }
      return Own->run(First, End);
    });
  };
  Count > 1 ? runOnWorkers(Work) : Work();
  return Workers;
}

/// Makes attempts until one raises no suspicion, and calls \p Accept with it
/// and its workers. Returns false, with all undone, if none does or that
/// declines.
bool attempt(const Launch &What, const abi::WarpKernel &Code,
             const Rehearser *Counting, auto Accept) {
  auto &Engine = currentDevice().part<WarpEngine>();
  auto [Entry, IsNew] = Engine.Plans.try_emplace(&Code);
  Plan &Chosen = Entry->second;
  if (IsNew)
    Chosen = firstPlanFor(Code);
  // Other kernels leave the same in any order, if they have no race.
  if (isReordered() && !(Chosen.Shared.Commutes && Chosen.Global.Commutes))
    return false;
  std::vector<abi::Gang> Gangs = formGangs(Code, What.Block);
  if (Gangs.empty())
    return false;

  while (true) {
    Attempt Try(What, Code, Chosen, Gangs);
    Try.Counting = Counting;
    std::deque<Worker> Workers = runBlocks(Try, Engine.Arenas);
    if (!Try.hasStopped())
      mergeWorkers(Try, Workers);
    if (!Try.hasStopped() && Accept(Try, Workers))
      return true;
    Try.undo();
    recountFinishedBlocks(isProfiled() && !Counting ? What.Grid.volume() : 0);
    for (Observer *Listener : observers())
      Listener->launchUndone();
    if (Try.Better == Chosen)
      return false;
    Chosen = Try.Better;
  }
}

} // namespace

WarpOutcome tryOnWarps(const Launch &What) {
  if (!What.Code->Warp || (monitor() && monitor()->prefersFibers()))
    return WarpOutcome::Declined;
  auto &Engine = currentDevice().part<WarpEngine>();
  Repeats &Earlier = Engine.Launches[What.Code];
  Tallies Counts = std::exchange(Engine.Counts, {});
  Monitor *Watcher = monitor();
  if (const PastLaunch *Same = Earlier.find(What);
      Same && Watcher->admitLaunch(Same->Used, Same->Unwritten))
    return WarpOutcome::Repeated;

  bool Ran = attempt(
      What, *What.Code->Warp, nullptr, [&](Attempt &Try, auto &Workers) {
        if (!Watcher)
          return true;
        std::vector<Footprint> Used = footprintsOf(Try);
        std::vector<UnwrittenUse> Unwritten = unwrittenUsesOf(Workers);
        if (hidesLastWriter(Try) || !Watcher->admitLaunch(Used, Unwritten))
          return false;
        commitKinds(Try);
        Earlier.add(What,
                    {std::move(Used), std::move(Counts), std::move(Unwritten)});
        return true;
      });
  return Ran ? WarpOutcome::Ran : WarpOutcome::Declined;
}

bool countOnWarps(const Launch &What, Rehearser &Profile) {
  auto &Engine = currentDevice().part<WarpEngine>();
  Tallies &Counts = Engine.Counts;
  Counts.clear();
  if (const PastLaunch *Same = Engine.Launches[What.Code].find(What))
    Counts = Same->Counts;
  if (Counts.empty() && What.Code->CountingWarp)
    attempt(What, *What.Code->CountingWarp, &Profile,
            [&](Attempt &Try, std::deque<Worker> &Workers) {
              Try.undo();
              for (Worker &Each : Workers)
                Counts.push_back(Each.takeTally());
              return true;
            });
  for (const std::shared_ptr<Tally> &Part : Counts)
    Profile.keep(*Part);
  return !Counts.empty();
}

} // namespace gpuport::rt

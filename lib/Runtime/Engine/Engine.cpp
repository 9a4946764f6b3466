#include "Runtime/Engine/Engine.h"

#include "Runtime/Core/Activity.h"
#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Monitor.h"
#include "Runtime/Core/Program.h"
#include "Runtime/Engine/BlockQueue.h"
#include "Runtime/Engine/Crash.h"
#include "Runtime/Engine/GridRunner.h"
#include "Runtime/Engine/Workers.h"
#include "Runtime/Warp/WarpEngine.h"

#include <cstdio>
#include <utility>

/// Lowered code tests it, to run its counted copy instead.
extern "C" {
constinit bool __gpuport_rehearsing = false;
}

namespace gpuport::rt {
namespace {

void runAsLoops(const Launch &What, BlockQueue &Queue) {
  struct alignas(64) CacheLine {
    char Bytes[64];
  };
  size_t FrameBytes = What.Block.volume() * What.Code->FrameBytes;
  auto Frames = std::make_unique_for_overwrite<CacheLine[]>(
      FrameBytes / sizeof(CacheLine) + 1);
  abi::Block Group = {
      {}, What.Block, What.Grid, What.DynamicSharedBytes, What.Cooperative};
  Queue.drain([&](uint64_t First, uint64_t End) {
    return forEachBlock(First, End, Group,
                        [&] {
                          What.Code->RunBlock(What.Arguments, &Group,
                                              Frames.get());
                          return true;
                        }) &&
           !kernelHasStopped();
  });
}

void runAsFibers(const Launch &What, BlockQueue &Queue) {
  // What a faulty kernel finds there must not depend on how earlier ones ran.
  if (isChecked())
    for (std::span<char> Variable : locateShared(What))
      std::ranges::fill(Variable, 0);
  GridRunner Grid(What);
  Queue.drain([&](uint64_t First, uint64_t End) {
    Grid.run(First, End);
    return !kernelHasStopped();
  });
  __gpuport_thread = nullptr;
}

void runGrid(const Launch &What) {
  unsigned Workers = isChecked() || What.Code->Flags & abi::OrderSensitive
                         ? 1
                         : workersWorthWaking(What);
  BlockQueue Queue(What.Grid.volume(), Workers);
  auto Work = [&] {
    KernelCrashScope Scope(What);
    What.Code->RunBlock ? runAsLoops(What, Queue) : runAsFibers(What, Queue);
  };
  Workers > 1 ? runOnWorkers(Work) : Work();
}

void rehearse(Launch What, Rehearser &Watcher) {
  What.Watcher = &Watcher;
  What.IsRehearsal = __gpuport_rehearsing = true;
  Launch *Real = std::exchange(currentDevice().Running, &What);
  Watcher.begin(What);
  runGrid(What);
  Watcher.undo();
  currentDevice().Running = Real;
  __gpuport_rehearsing = false;
}

void tracePath(const Launch &What, WarpOutcome Outcome) {
  static const bool IsWanted = std::getenv("GPUPORT_TRACE_PATHS");
  if (IsWanted)
    std::fprintf(stderr, "gpuport: %s: %s\n", What.Code->Name,
                 Outcome == WarpOutcome::Ran        ? "warps"
                 : Outcome == WarpOutcome::Repeated ? "skipped"
                 : What.Code->RunBlock              ? "loops"
                                                    : "fibers");
}

} // namespace

KernelStatus execute(Launch What) {
  Device &Gpu = currentDevice();
  ActivityScope Busy(What.Code->Name, What.Grid.volume(),
                     Gpu.Rehearsals ? 2 : 1);
  What.Watcher = Gpu.Checks;
  What.Threads = &fibers();
  Gpu.Running = &What;
  ++Gpu.Launches;
  for (Observer *Listener : observers())
    Listener->launchBegan(What);

  if (Gpu.Rehearsals && !countOnWarps(What, *Gpu.Rehearsals))
    rehearse(What, *Gpu.Rehearsals);
  WarpOutcome Outcome = tryOnWarps(What);
  tracePath(What, Outcome);
  if (Outcome == WarpOutcome::Declined)
    runGrid(What);

  std::vector<Allocation *> Written;
  if (What.Watcher) {
    What.Watcher->kernelEnds();
    Written = What.Watcher->takeWritten();
  }
  for (Observer *Listener : observers())
    Listener->launchEnded(What, Written);
  Gpu.Running = nullptr;
  return What.Status;
}

} // namespace gpuport::rt

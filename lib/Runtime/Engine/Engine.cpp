#include "Runtime/Engine/Engine.h"

#include "Runtime/Core/Activity.h"
#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Program.h"
#include "Runtime/Engine/BlockQueue.h"
#include "Runtime/Engine/Crash.h"
#include "Runtime/Engine/GridRunner.h"
#include "Runtime/Engine/Monitor.h"
#include "Runtime/Engine/Workers.h"
#include "Runtime/Warp/WarpEngine.h"

#include <atomic>
#include <cstdio>

/// Lowered code tests it, to run its counted copy instead.
extern "C" {
constinit bool __gpuport_rehearsing = false;
}

namespace gpuport::rt {
namespace {

Monitor *Watcher = nullptr;
Rehearser *RehearsalWatcher = nullptr;
const Launch *Running = nullptr;
std::atomic<KernelStatus> Status;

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
  Status = KernelStatus::Finished;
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

void rehearse(const Launch &What) {
  __gpuport_rehearsing = true;
  RehearsalWatcher->begin(What);
  runGrid(What);
  RehearsalWatcher->undo();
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

std::string describeIndex(abi::Dim3 Index) {
  return '(' + std::to_string(Index.X) + ',' + std::to_string(Index.Y) + ',' +
         std::to_string(Index.Z) + ')';
}

} // namespace

void setMonitor(Monitor &New) { Watcher = &New; }

void setRehearser(Rehearser &New) { RehearsalWatcher = &New; }

bool isRehearsing() { return __gpuport_rehearsing; }

bool isJudged() { return Watcher && !isRehearsing(); }

void abandonKernel() {
  if (Running && isJudged())
    Watcher->kernelEnds();
}

Monitor *monitor() { return isRehearsing() ? RehearsalWatcher : Watcher; }

const Launch &currentLaunch() { return *Running; }

void failKernel(KernelStatus Why) {
  KernelStatus Expected = KernelStatus::Finished;
  Status.compare_exchange_strong(Expected, Why);
}

bool kernelHasStopped() {
  return Status.load(std::memory_order_relaxed) != KernelStatus::Finished;
}

const abi::Site *userSite(const abi::Site *Where) {
  bool IsUsers = Where && !Where->InLibrary;
  return IsUsers || !Running || !Running->Op->Where ? Where
                                                    : Running->Op->Where;
}

std::string describeThread(abi::Dim3 Thread, abi::Dim3 Block) {
  return "thread " + describeIndex(Thread) + " of block " +
         describeIndex(Block);
}

KernelStatus execute(const Launch &What) {
  ActivityScope Busy(What.Code->Name, What.Grid.volume(),
                     RehearsalWatcher ? 2 : 1);
  Running = &What;
  for (Observer *Listener : observers())
    Listener->launchBegan(What);

  if (RehearsalWatcher && !countOnWarps(What, *RehearsalWatcher))
    rehearse(What);
  Status = KernelStatus::Finished;
  WarpOutcome Outcome = tryOnWarps(What);
  tracePath(What, Outcome);
  if (Outcome == WarpOutcome::Declined)
    runGrid(What);

  std::vector<Allocation *> Written;
  if (Watcher) {
    Watcher->kernelEnds();
    Written = Watcher->takeWritten();
  }
  for (Observer *Listener : observers())
    Listener->launchEnded(What, Written);
  Running = nullptr;
  return Status;
}

} // namespace gpuport::rt

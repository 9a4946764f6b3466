#include "Runtime/Engine/Engine.h"

#include "Runtime/Core/Activity.h"
#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Program.h"
#include "Runtime/Engine/Crash.h"
#include "Runtime/Engine/GridRunner.h"
#include "Runtime/Engine/Monitor.h"
#include "Runtime/Engine/Workers.h"

#include <atomic>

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

/// Hands out runs of consecutive blocks, shorter ones as they run out.
class BlockQueue {
public:
  BlockQueue(uint64_t Count, unsigned Workers)
      : Count(Count), Shares(Workers == 1 ? 1 : 8 * Workers) {}

  void drain(auto RunBlocks) {
    uint64_t First = Next.load();
    while (First < Count && !kernelHasStopped()) {
      uint64_t End = First + std::max<uint64_t>((Count - First) / Shares, 1);
      if (!Next.compare_exchange_weak(First, End))
        continue;
      RunBlocks(First, End);
      First = End;
    }
  }

private:
  const uint64_t Count, Shares;
  std::atomic<uint64_t> Next = 0;
};

void runAsLoops(const Launch &What, BlockQueue &Queue) {
  struct alignas(64) CacheLine {
    char Bytes[64];
  };
  size_t FrameBytes = What.Block.volume() * What.Code->FrameBytes;
  auto Frames = std::make_unique_for_overwrite<CacheLine[]>(
      FrameBytes / sizeof(CacheLine) + 1);
  abi::Block Group = {
      {}, What.Block, What.Grid, What.DynamicSharedBytes, What.Cooperative};
  // A block may take less time than counting it.
  uint64_t Stride = What.Grid.volume() / 1024 + 1;
  Queue.drain([&](uint64_t First, uint64_t End) {
    abi::Dim3 &Index = Group.Index = indexAt(First, What.Grid);
    for (uint64_t Counted = First; First < End; ++First) {
      What.Code->RunBlock(What.Arguments, &Group, Frames.get());
      if (++Index.X == What.Grid.X)
        Index = indexAt(First + 1, What.Grid);
      if (First + 1 == End || First + 1 - Counted == Stride) {
        countFinishedBlocks(First + 1 - Counted);
        Counted = First + 1;
      }
    }
  });
}

void runAsFibers(const Launch &What, BlockQueue &Queue) {
  GridRunner Grid(What);
  Queue.drain([&](uint64_t First, uint64_t End) { Grid.run(First, End); });
  __gpuport_thread = nullptr;
}

unsigned workersFor(const Launch &What) {
  // Below this, waking a worker costs more than it is likely to save.
  constexpr uint64_t FewestThreads = 512;
  uint64_t Blocks = What.Grid.volume();
  if (isChecked() || What.Code->Flags & abi::OrderSensitive || Blocks == 1 ||
      Blocks * What.Block.volume() < FewestThreads)
    return 1;
  return workerCount();
}

void runGrid(const Launch &What) {
  Status = KernelStatus::Finished;
  unsigned Workers = workersFor(What);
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

  if (RehearsalWatcher)
    rehearse(What);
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

#include "Runtime/Engine/Workers.h"

#include "Runtime/Core/Process.h"

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <sched.h>
#include <thread>

namespace gpuport::rt {
namespace {

class Pool {
public:
  Pool() {
    for (unsigned I = 1; I < workerCount(); ++I)
      std::thread([this] { serve(); }).detach();
  }

  void run(const std::function<void()> &Work) {
    std::unique_lock Guard(Lock);
    Offered = &Work;
    ++Round;
    Guard.unlock();
    HasWork.notify_all();
    Work();
    Guard.lock();
    Offered = nullptr;
    IsIdle.wait(Guard, [&] { return Busy == 0; });
  }

private:
  [[noreturn]] void serve() {
    std::unique_lock Guard(Lock);
    for (uint64_t Served = 0;;) {
      HasWork.wait(Guard, [&] { return Offered && Round != Served; });
      Served = Round;
      const std::function<void()> &Work = *Offered;
      ++Busy;
      Guard.unlock();
      Work();
      Guard.lock();
      if (--Busy == 0)
        IsIdle.notify_one();
    }
  }

  std::mutex Lock;
  std::condition_variable HasWork, IsIdle;
  const std::function<void()> *Offered = nullptr;
  uint64_t Round = 0;
  unsigned Busy = 0;
};

} // namespace

unsigned workerCount() {
  static const unsigned Count = []() -> long {
    if (const char *Chosen = std::getenv("GPUPORT_THREADS"))
      return std::clamp(std::strtol(Chosen, nullptr, 10), 1L,
                        long{CPU_SETSIZE});
    cpu_set_t Cores;
    return sched_getaffinity(0, sizeof Cores, &Cores) ? 1 : CPU_COUNT(&Cores);
  }();
  return Count;
}

unsigned workersWorthWaking(const Launch &What) {
  // Below this, waking a worker costs more than it is likely to save.
  constexpr uint64_t FewestThreads = 512;
  uint64_t Blocks = What.Grid.volume();
  return Blocks == 1 || Blocks * What.Block.volume() < FewestThreads
             ? 1
             : workerCount();
}

void runOnWorkers(const std::function<void()> &Work) {
  process().part<Pool>().run(Work);
}

} // namespace gpuport::rt

#include "Runtime/Timing/HostClock.h"

#include "Runtime/Core/Interpose.h"
#include "Runtime/Core/Process.h"
#include "Runtime/Timing/Ledger.h"

#include <sys/resource.h>
#include <utility>

namespace gpuport::rt::timing {
namespace {

/// Shorter stretches could be the noise of this machine.
constexpr int64_t LongStretch = 200'000;

constinit thread_local bool IsInRuntime = false;

bool isSystemClock(clockid_t Clock) {
  return IsInRuntime || Clock == CLOCK_THREAD_CPUTIME_ID || Clock < 0;
}

long timesBlocked() {
  rusage Usage = {};
  GPUPORT_HIDDEN(getrusage)(RUSAGE_THREAD, &Usage);
  return Usage.ru_nvcsw;
}

struct HostClock {
  HostClock() { mark(); }

  /// Begins a stretch of host code.
  void mark() {
    Thread = pthread_self();
    Blocked = timesBlocked();
    ThreadMark = readSystemClock(CLOCK_THREAD_CPUTIME_ID);
    CpuMark = readSystemClock(CLOCK_PROCESS_CPUTIME_ID);
    WallMark = readSystemClock(CLOCK_MONOTONIC);
  }

  /// Ends it. A thread that was only kept from running has done no long work.
  void count(bool EvenIfShort) {
    int64_t Taken = readSystemClock(CLOCK_MONOTONIC) - WallMark;
    bool IsLong =
        Taken >= LongStretch &&
        (Thread != pthread_self() || timesBlocked() != Blocked ||
         readSystemClock(CLOCK_THREAD_CPUTIME_ID) - ThreadMark >= LongStretch);
    if (!IsLong && !EvenIfShort)
      return;
    Wall += Taken;
    Cpu += readSystemClock(CLOCK_PROCESS_CPUTIME_ID) - CpuMark;
    LongWork += IsLong ? Taken : 0;
  }

  int64_t reading(clockid_t Clock) const {
    if (Clock == CLOCK_PROCESS_CPUTIME_ID)
      return Cpu;
    bool IsCalendar = Clock == CLOCK_REALTIME ||
                      Clock == CLOCK_REALTIME_COARSE || Clock == CLOCK_TAI;
    return Wall + (IsCalendar ? Epoch : 0);
  }

  std::mutex Lock;
  /// What the program sees. The first two are whole seconds apart, and begin at
  /// one, so that rounding a reading does not depend on when the run began.
  int64_t Wall =
      readSystemClock(CLOCK_MONOTONIC) / 1'000'000'000 * 1'000'000'000;
  const int64_t Epoch =
      readSystemClock(CLOCK_REALTIME) / 1'000'000'000 * 1'000'000'000 - Wall;
  int64_t Cpu = readSystemClock(CLOCK_PROCESS_CPUTIME_ID) / 1000 * 1000;
  int64_t LastShown = -1;
  uint64_t LongWork = 0;
  /// Whether a thread is in the runtime, and whether the last thing was that.
  bool IsStopped = false, FollowsCall = false;
  pthread_t Thread;
  long Blocked;
  int64_t ThreadMark, CpuMark, WallMark;
};

HostClock *started() { return process().findPart<HostClock>(); }

} // namespace

int64_t readSystemClock(clockid_t Clock) {
  timespec Now = {};
  GPUPORT_HIDDEN(clock_gettime)(Clock, &Now);
  return Now.tv_sec * 1'000'000'000 + Now.tv_nsec;
}

void startHostClock() { process().part<HostClock>(); }

bool hasHostClockStarted() { return started(); }

int64_t readProgramClock(clockid_t Clock) {
  if (isSystemClock(Clock))
    return readSystemClock(Clock);
  noteTimerRead();
  HostClock &Own = process().part<HostClock>();
  std::scoped_lock Lock(Own.Lock);
  if (!Own.IsStopped) {
    Own.count(/*EvenIfShort=*/!std::exchange(Own.FollowsCall, false));
    Own.mark();
  }
  // A loop that waits for a time must end, even if it only makes calls that
  // cost nothing, or if another thread's kernel waits for it.
  if (Own.Wall == Own.LastShown) {
    Own.Wall += 1000;
    Own.Cpu += 1000;
  }
  Own.LastShown = Own.Wall;
  return Own.reading(Clock);
}

int64_t lagOfProgramClock(clockid_t Clock) {
  HostClock *Own = started();
  if (!Own || isSystemClock(Clock))
    return 0;
  std::scoped_lock Lock(Own->Lock);
  int64_t Uncounted = Own->IsStopped ? 0
                      : Clock == CLOCK_PROCESS_CPUTIME_ID
                          ? readSystemClock(Clock) - Own->CpuMark
                          : readSystemClock(CLOCK_MONOTONIC) - Own->WallMark;
  return readSystemClock(Clock) - Own->reading(Clock) - Uncounted;
}

uint64_t enterRuntime() {
  IsInRuntime = true;
  HostClock *Own = started();
  if (!Own)
    return 0;
  std::scoped_lock Lock(Own->Lock);
  Own->count(/*EvenIfShort=*/false);
  Own->IsStopped = true;
  return std::exchange(Own->LongWork, 0);
}

void leaveRuntime(uint64_t Nanoseconds) {
  IsInRuntime = false;
  HostClock *Own = started();
  if (!Own)
    return;
  std::scoped_lock Lock(Own->Lock);
  // A driver waits by spinning, which counts as the process's work.
  Own->Wall += Nanoseconds;
  Own->Cpu += Nanoseconds;
  Own->IsStopped = false;
  Own->FollowsCall = true;
  Own->mark();
}

ProgramCodeScope::ProgramCodeScope() { leaveRuntime(0); }

ProgramCodeScope::~ProgramCodeScope() { enterRuntime(); }

} // namespace gpuport::rt::timing

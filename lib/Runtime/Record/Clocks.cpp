#include "Runtime/Record/Clocks.h"

#include "Runtime/Record/Interpose.h"

#include <atomic>
#include <ctime>
#include <random>
#include <sys/resource.h>
#include <sys/time.h>

namespace gpuport::rt {
namespace {

constexpr uint64_t Microsecond = 1000, Millisecond = 1000 * Microsecond,
                   Second = 1000 * Millisecond;
constexpr time_t Epoch = 1'700'000'000;

bool Pinned = false;
record::Pace PinnedPace = record::Pace::Even;
std::atomic<uint64_t> HostReadings, EventReadings, RandomReadings, Operations;

uint64_t timeOfReading(uint64_t Reading) {
  if (PinnedPace == record::Pace::Even)
    return Reading * Millisecond;
  if (PinnedPace == record::Pace::ByWork)
    Reading = Operations;
  // Steps that grow change the ratios of durations too.
  return Reading * (7 * Millisecond + Reading * 1237 * Microsecond);
}

timespec readHostClock() {
  uint64_t Now = timeOfReading(HostReadings++);
  return {Epoch + time_t(Now / Second), long(Now % Second)};
}

timeval inMicroseconds(timespec Time) {
  return {Time.tv_sec, Time.tv_nsec / long(Microsecond)};
}

} // namespace

uint64_t eventTime(uint64_t Modelled) {
  return Pinned ? timeOfReading(EventReadings++) : Modelled;
}

record::Clocks clockReadings() { return {{HostReadings, EventReadings}}; }

void pinClocks(record::Pace Pace) {
  Pinned = true;
  PinnedPace = Pace;
}

void countOperation() { ++Operations; }

} // namespace gpuport::rt

using namespace gpuport::rt;

// NOLINTBEGIN(readability-identifier-naming): these are the C library's names.
extern "C" {

int clock_gettime(clockid_t Clock, timespec *Now) noexcept {
  if (!Pinned)
    return GPUPORT_HIDDEN(clock_gettime)(Clock, Now);
  *Now = readHostClock();
  return 0;
}

int timespec_get(timespec *Now, int Base) noexcept {
  return Base == TIME_UTC && clock_gettime(CLOCK_REALTIME, Now) == 0 ? Base : 0;
}

int gettimeofday(timeval *Now, void *Zone) noexcept {
  int Status = GPUPORT_HIDDEN(gettimeofday)(Now, Zone);
  if (Pinned)
    *Now = inMicroseconds(readHostClock());
  return Status;
}

time_t time(time_t *Copy) noexcept {
  time_t Now = Pinned ? readHostClock().tv_sec : GPUPORT_HIDDEN(time)(nullptr);
  if (Copy)
    *Copy = Now;
  return Now;
}

clock_t clock() noexcept {
  static_assert(CLOCKS_PER_SEC == Second / Microsecond);
  return Pinned ? clock_t(timeOfReading(HostReadings++) / Microsecond)
                : GPUPORT_HIDDEN(clock)();
}

int getrusage(int Who, rusage *Usage) noexcept {
  if (!Pinned)
    return GPUPORT_HIDDEN(getrusage)(Who, Usage);
  *Usage = {.ru_utime = inMicroseconds(readHostClock())};
  Usage->ru_utime.tv_sec -= Epoch;
  return 0;
}

/// std::random_device::_M_getval, from which libstdc++ takes every value.
unsigned _ZNSt13random_device9_M_getvalEv(void *Device) {
  if (!Pinned)
    return GPUPORT_HIDDEN(_ZNSt13random_device9_M_getvalEv)(Device);
  unsigned Value = 0;
  std::seed_seq{RandomReadings++}.generate(&Value, &Value + 1);
  return Value;
}
}
// NOLINTEND(readability-identifier-naming)

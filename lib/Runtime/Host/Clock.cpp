#include "Runtime/Host/Clock.h"

#include "Runtime/Core/Device.h"
#include "Runtime/Core/Process.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <map>

namespace gpuport::rt::host {
namespace {

struct HostClock {
  std::atomic<uint64_t> Now;
  uint64_t Idle = 0;
};

HostClock &hostClock() { return process().part<HostClock>(); }

/// When a unit is busy: from the end of each stretch to its start.
using Bookings = std::map<uint64_t, uint64_t>;

struct DeviceClock {
  std::array<Bookings, 4> Units;
  uint64_t LastEnd = 0;
};

DeviceClock &deviceClock() { return currentDevice().part<DeviceClock>(); }

/// Work of a later stream can fill a gap that an earlier one has left.
uint64_t bookFirstGap(Bookings &Busy, uint64_t Ready, uint64_t Length) {
  constexpr size_t MostStretches = 256;
  Busy.erase(Busy.begin(), Busy.upper_bound(hostTime()));
  uint64_t Start = Ready;
  for (auto Next = Busy.upper_bound(Start);
       Next != Busy.end() && Next->second < Start + Length; ++Next)
    Start = Next->first;
  auto Before = Busy.extract(Start);
  Busy[Start + Length] = Before ? Before.mapped() : Start;
  if (Busy.size() > MostStretches)
    Busy.erase(Busy.begin());
  return Start;
}

} // namespace

uint64_t hostTime() { return hostClock().Now; }

void advanceHostTime(double Nanoseconds) {
  hostClock().Now += uint64_t(Nanoseconds);
}

void advanceHostTimeTo(uint64_t Time) {
  uint64_t Now = hostTime();
  while (Now < Time && !hostClock().Now.compare_exchange_weak(Now, Time)) {
  }
}

void passHostWork(uint64_t Nanoseconds) {
  uint64_t Pending = std::max(deviceClock().LastEnd, hostTime()) - hostTime();
  uint64_t Overlapped = std::min(Nanoseconds, Pending);
  hostClock().Now += Overlapped;
  hostClock().Idle += Nanoseconds - Overlapped;
}

uint64_t idleTime() { return hostClock().Idle; }

Interval book(const Cost &Price, uint64_t Ready) {
  DeviceClock &Clock = deviceClock();
  uint64_t Start = Ready;
  if (auto Length = uint64_t(Price.Busy); Length && Price.Needs != Unit::None)
    Start = bookFirstGap(Clock.Units[size_t(Price.Needs)], Ready, Length);
  uint64_t End = Start + uint64_t(Price.Busy + Price.Latency);
  Clock.LastEnd = std::max(Clock.LastEnd, End);
  return {Start, End};
}

} // namespace gpuport::rt::host

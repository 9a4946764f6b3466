#include "Runtime/Host/Clock.h"

#include "Runtime/Core/Device.h"
#include "Runtime/Core/Process.h"

#include <algorithm>
#include <array>
#include <atomic>

namespace gpuport::rt::host {
namespace {

constexpr uint64_t ThreadsPerNanosecond = 100;
constexpr uint64_t BusBytesPerNanosecond = 25;
constexpr uint64_t DeviceBytesPerNanosecond = 1000;
constexpr uint64_t StartLatency = 5000;

struct HostClock {
  std::atomic<uint64_t> Now;
};

std::atomic<uint64_t> &hostClock() { return process().part<HostClock>().Now; }

struct DeviceClock {
  std::array<uint64_t, 4> UnitFreeAt{};
};

} // namespace

uint64_t hostTime() { return hostClock(); }

uint64_t advanceHostTime(uint64_t Nanoseconds) {
  return hostClock() += Nanoseconds;
}

void advanceHostTimeTo(uint64_t Time) {
  uint64_t Now = hostClock();
  while (Now < Time && !hostClock().compare_exchange_weak(Now, Time)) {
  }
}

Cost kernelCost(uint64_t Threads) {
  return {Unit::Compute, Threads / ThreadsPerNanosecond, StartLatency};
}

Cost transferCost(Unit Needs, uint64_t Bytes) {
  uint64_t Rate =
      Needs == Unit::Compute ? DeviceBytesPerNanosecond : BusBytesPerNanosecond;
  return {Needs, Bytes / Rate, StartLatency};
}

Cost hostFunctionCost() { return {.Latency = StartLatency}; }

Interval book(const Cost &Price, uint64_t Ready) {
  uint64_t Start = Ready;
  if (Price.Needs != Unit::None) {
    uint64_t &FreeAt = currentDevice()
                           .part<DeviceClock>()
                           .UnitFreeAt[static_cast<size_t>(Price.Needs)];
    Start = std::max(Start, FreeAt);
    FreeAt = Start + Price.Busy;
  }
  return {Start, Start + Price.Busy + Price.Latency};
}

} // namespace gpuport::rt::host

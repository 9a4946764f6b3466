// The modelled clock, in nanoseconds from the program's start. It depends only
// on the work issued, by bytes and thread counts, so it reads alike on every
// target and in every run. It shows what overlaps; it predicts no GPU's speed.

#ifndef GPUPORT_RUNTIME_HOST_CLOCK_H
#define GPUPORT_RUNTIME_HOST_CLOCK_H

#include <cstdint>

namespace gpuport::rt::host {

/// The time that host code has reached. Safe from any thread, without the lock.
uint64_t hostTime();

/// Lets time pass for the host, as a sleep does. Returns the new time.
uint64_t advanceHostTime(uint64_t Nanoseconds);

/// Moves the host on to \p Time, unless it is past it.
void advanceHostTimeTo(uint64_t Time);

/// The parts of a GPU that work at the same time.
enum class Unit { None, Compute, Upload, Download };

struct Cost {
  Unit Needs = Unit::None;
  /// How long it keeps other work off its unit.
  uint64_t Busy = 0;
  /// How long it takes beyond that.
  uint64_t Latency = 0;
};

Cost kernelCost(uint64_t Threads);
/// Copies within the device, and fills, need Unit::Compute.
Cost transferCost(Unit Needs, uint64_t Bytes);
Cost hostFunctionCost();

/// What the host spends on handing an operation to a stream.
constexpr uint64_t IssueTime = 2000;

struct Interval {
  uint64_t Start, End;
};

/// Books the first time from \p Ready on at which \p Price's unit is free.
Interval book(const Cost &Price, uint64_t Ready);

} // namespace gpuport::rt::host

#endif

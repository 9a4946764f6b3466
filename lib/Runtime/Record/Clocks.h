// While a run is recorded, time is a count of how often it was asked for. Two
// programs that ask at the same points then print the same timings, and seed
// their random numbers alike, whatever their targets and launch shapes.

#ifndef GPUPORT_RUNTIME_RECORD_CLOCKS_H
#define GPUPORT_RUNTIME_RECORD_CLOCKS_H

#include "Runtime/Record/Format.h"

namespace gpuport::rt {

/// The time in nanoseconds that an event recorded now reports to the program:
/// \p Modelled, unless clocks are pinned.
uint64_t eventTime(uint64_t Modelled);

/// Pins the clocks and std::random_device.
void pinClocks(record::Pace Pace);

// These two are for clocks that are pinned.

bool areClocksPinned();

/// Tells the clocks of one more launch or copy.
void countOperation();

record::Clocks clockReadings();

} // namespace gpuport::rt

#endif

// How many blocks of a kernel a multiprocessor holds at once, and why no more.

#ifndef GPUPORT_TARGET_OCCUPANCY_H
#define GPUPORT_TARGET_OCCUPANCY_H

#include "Target/Target.h"

namespace gpuport {

enum class Limiter { Threads, Blocks, Registers, SharedMemory };

struct Occupancy {
  /// 0 if not even one fits.
  unsigned Blocks;
  Limiter LimitedBy;
};

/// \p Registers is for each thread, or 0 if it is not known.
Occupancy occupancyOf(const Target &Gpu, uint64_t Threads, uint64_t SharedBytes,
                      unsigned Registers);

/// The largest block that has enough registers.
unsigned mostThreadsWith(const Target &Gpu, unsigned Registers);

} // namespace gpuport

#endif

// Where the program's data is when a kernel starts: in the last cache, in DRAM,
// or on the host. It follows the launches and copies, by ranges of buffers.

#ifndef GPUPORT_RUNTIME_TIMING_RESIDENCE_H
#define GPUPORT_RUNTIME_TIMING_RESIDENCE_H

#include "Runtime/Timing/Demand.h"

namespace gpuport::rt::timing {

/// What a launch moves beyond L2.
struct Movement {
  double DramRead = 0, DramWritten = 0;
  /// What those cost, in bytes of the best pattern.
  double DramCost = 0;
  /// The part of L1's misses that L2 misses too.
  double MissRate = 0;
  /// Of the host's memory that the kernel accesses in place.
  double BusBytes = 0;
  /// Of managed memory that must first come from the host.
  double MigratedBytes = 0;
};

/// Also leaves the data where the launch would.
Movement moveDataFor(const Demand &Wanted);

/// Notes a prefetch of managed memory. Returns whether anything had to move.
bool migrate(const void *Managed, bool ToDevice);

} // namespace gpuport::rt::timing

#endif

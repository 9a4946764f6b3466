// What a kernel's predicted time comes to for a person: how near it is to the
// GPU's peaks, what holds it back, and what to try.

#ifndef GPUPORT_EXECUTE_BOTTLENECK_H
#define GPUPORT_EXECUTE_BOTTLENECK_H

#include "Execute/Profile.h"

namespace gpuport {

struct Utilization {
  /// The part of a multiprocessor's warps that its blocks may take, and the
  /// part that the grid is large enough for.
  double Occupancy, FilledOccupancy;
  /// In GB/s and GFLOP/s.
  double Bandwidth, PeakBandwidth, FlopRate, PeakFlopRate;
};

/// \p Launches must be those of a kernel.
Utilization utilizationOf(const Activity &Launches, const Target &Gpu);

struct Bottleneck {
  /// A resource's name, or "launch".
  const char *Name;
  /// Its line is 0 if the cause is the launch's shape.
  Location Where;
  /// Whole sentences, the first without its place.
  std::string Cause, Advice;
};

Bottleneck bottleneckOf(const KernelAnalysis &Kernel, const Target &Gpu);

/// In lower case, with underscores.
const char *nameOf(Resource Which);
const char *nameOf(Limiter Which);

/// "1.23 ms", "45.6 us".
std::string describeTime(double Nanoseconds);

/// "add<<<(64,64), 256>>>" for a kernel.
std::string titleOf(const Activity &Each);
std::string describeShape(Extent Grid, Extent Block);

} // namespace gpuport

#endif

// One virtual GPU, and all that a program makes on it. Besides its members, it
// owns as parts its allocations, pools, streams, events, graphs, modules,
// textures, library handles, clock and pending output.
//
// State that a second GPU would not have a copy of is in Process.h, or in
// Host/HostThread.h.

#ifndef GPUPORT_RUNTIME_CORE_DEVICE_H
#define GPUPORT_RUNTIME_CORE_DEVICE_H

#include "Runtime/Core/Parts.h"
#include "Target/Target.h"

#include <cstdint>
#include <vector>

namespace gpuport::rt {

class Monitor;
class Observer;
class Rehearser;
struct Launch;

/// The numbers are CUDA's. HIP has the first three.
enum class Limit {
  StackSize,
  PrintfBufferSize,
  HeapSize,
  SyncDepth,
  PendingLaunches,
  L2FetchGranularity,
  PersistingL2Size,
};

/// The limits that a program may set.
struct DeviceLimits {
  std::array<size_t, 7> Values = {1024, 8650752, 8 << 20, 0, 2048, 64, 9830400};

  size_t &operator[](Limit Which) { return Values[static_cast<size_t>(Which)]; }
};

struct Device : PartOwner {
  /// Null until the program's first module says what it was built for.
  const Target *Model = nullptr;
  DeviceLimits Limits;
  /// What malloc and new in kernels hold.
  size_t HeapBytesUsed = 0;
  std::vector<Observer *> Observers;
  /// Null unless the program is checked, and unless it is profiled.
  Monitor *Checks = nullptr;
  Rehearser *Rehearsals = nullptr;
  /// Null between launches.
  Launch *Running = nullptr;
  /// How many have begun.
  uint64_t Launches = 0;

  const Target &model() const {
    return Model ? *Model : defaultTarget(Language::Cuda);
  }

  /// The most that malloc and new in kernels may hold. AMD's heap grows.
  size_t heapCapacity() {
    return model().Lang == Language::Cuda ? Limits[Limit::HeapSize]
                                          : model().GlobalMemory;
  }
};

/// The device that this thread's calls and kernels go to. A program has one.
inline Device &currentDevice() {
  extern Device OnlyDevice;
  return OnlyDevice;
}

} // namespace gpuport::rt

#endif

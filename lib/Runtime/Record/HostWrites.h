// Finds what the host has written in memory that kernels use in place.

#ifndef GPUPORT_RUNTIME_RECORD_HOSTWRITES_H
#define GPUPORT_RUNTIME_RECORD_HOSTWRITES_H

#include "Runtime/Core/Memory.h"

#include <functional>

namespace gpuport::rt {

class HostWrites {
public:
  explicit HostWrites(Allocation &Memory)
      : Memory(Memory), Last(Memory.Size), Seen(Memory.Size) {}

  void noteWrite(size_t Offset, size_t Size);
  /// The device has changed these bytes.
  void noteDeviceWrite(size_t Offset, size_t Size);

  /// Calls \p Visit with each run that the host has written since the last
  /// call. The C library's writes are not seen. Among the device's results,
  /// nobody can tell where they begin and end, and the third argument then says
  /// so.
  void take(const std::function<void(size_t, size_t, bool)> &Visit);

  Allocation &Memory;

private:
  /// What the memory held at the last call, or after the device's last write.
  std::vector<char> Last;
  std::vector<char> Seen;
  /// All that Seen marks lies between these.
  size_t SeenFrom = SIZE_MAX, SeenTo = 0;
  bool HasDeviceWrites = false;
};

} // namespace gpuport::rt

#endif

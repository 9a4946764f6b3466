#include "Target/Occupancy.h"

#include <algorithm>

namespace gpuport {
namespace {

uint64_t roundUp(uint64_t Value, uint64_t Unit) {
  return (Value + Unit - 1) / Unit * Unit;
}

/// A multiprocessor has four schedulers, and a warp takes its registers from
/// the file of one. AMD's files are larger than its runtime reports.
unsigned warpsWith(const Target &Gpu, unsigned Registers) {
  constexpr unsigned Schedulers = 4;
  bool IsRdna = Gpu.Lang == Language::Hip && Gpu.WarpSize == 32;
  unsigned PerLane = IsRdna ? 1536 : 512, Unit = IsRdna ? 24 : 8;
  return Schedulers * (PerLane / roundUp(std::max(Registers, 1u), Unit));
}

} // namespace

Occupancy occupancyOf(const Target &Gpu, uint64_t Threads, uint64_t SharedBytes,
                      unsigned Registers) {
  uint64_t Warps = roundUp(Threads, Gpu.WarpSize) / Gpu.WarpSize;
  uint64_t Shared = roundUp(SharedBytes + Gpu.Sheet.ReservedSharedMemory,
                            Gpu.Sheet.SharedMemoryUnit);
  // In the order of Limiter.
  const uint64_t Limits[] = {
      Gpu.MaxThreadsPerMultiprocessor / Gpu.WarpSize / Warps,
      Gpu.MaxBlocksPerMultiprocessor, warpsWith(Gpu, Registers) / Warps,
      Gpu.SharedMemoryPerMultiprocessor / std::max<uint64_t>(Shared, 1)};
  const uint64_t *Least = std::ranges::min_element(Limits);
  return {unsigned(*Least), Limiter(Least - Limits)};
}

unsigned mostThreadsWith(const Target &Gpu, unsigned Registers) {
  return std::min(Gpu.MaxThreadsPerBlock,
                  warpsWith(Gpu, Registers) * Gpu.WarpSize);
}

} // namespace gpuport

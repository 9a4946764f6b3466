#include "Target/Datasheet.h"

#include <cassert>

namespace gpuport {
namespace {

constexpr int MiB = 1 << 20;

// In the order of allTargets().
constexpr Datasheet Sheets[] = {
    // h100
    {.ClockRate = 1980000,
     .MemoryClockRate = 2619000,
     .MemoryBusBits = 5120,
     .L2CacheBytes = 50 * MiB,
     .PersistingL2CacheBytes = 32768000,
     .RegistersPerBlock = 65536,
     .RegistersPerMultiprocessor = 65536,
     .CopyEngines = 3,
     .SingleToDoubleRatio = 2,
     .HasEcc = true,
     .ReservedSharedMemory = 1024,
     .SharedMemoryUnit = 128,
     .MaxThreadsAcrossGrid = UINT64_MAX,
     .PitchAlignment = 512,
     .TextureAlignment = 512,
     .TexturePitchAlignment = 32,
     .MaxTexture1D = 131072,
     .MaxTexture1DLinear = 1 << 28,
     .MaxTexture2D = {131072, 65536},
     .MaxTexture3D = {16384, 16384, 16384},
     .LeastPriority = 0,
     .GreatestPriority = -5},
    // mi300x
    {.ClockRate = 2100000,
     .MemoryClockRate = 1300000,
     .MemoryBusBits = 8192,
     .L2CacheBytes = 4 * MiB,
     .PersistingL2CacheBytes = 4 * MiB,
     .RegistersPerBlock = 65536,
     .RegistersPerMultiprocessor = 65536,
     .CopyEngines = 2,
     .SingleToDoubleRatio = 2,
     .HasEcc = true,
     .ReservedSharedMemory = 0,
     .SharedMemoryUnit = 512,
     .MaxThreadsAcrossGrid = UINT32_MAX,
     .PitchAlignment = 256,
     .TextureAlignment = 256,
     .TexturePitchAlignment = 256,
     .MaxTexture1D = 0,
     .MaxTexture1DLinear = 0,
     .MaxTexture2D = {0, 0},
     .MaxTexture3D = {0, 0, 0},
     .LeastPriority = 1,
     .GreatestPriority = -1},
    // rx7900
    {.ClockRate = 2500000,
     .MemoryClockRate = 1250000,
     .MemoryBusBits = 384,
     .L2CacheBytes = 6 * MiB,
     .PersistingL2CacheBytes = 6 * MiB,
     .RegistersPerBlock = 65536,
     .RegistersPerMultiprocessor = 65536,
     .CopyEngines = 2,
     .SingleToDoubleRatio = 32,
     .HasEcc = false,
     .ReservedSharedMemory = 0,
     .SharedMemoryUnit = 512,
     .MaxThreadsAcrossGrid = UINT32_MAX,
     .PitchAlignment = 256,
     .TextureAlignment = 256,
     .TexturePitchAlignment = 256,
     .MaxTexture1D = 16384,
     .MaxTexture1DLinear = 1 << 27,
     .MaxTexture2D = {16384, 16384},
     .MaxTexture3D = {16384, 16384, 8192},
     .LeastPriority = 1,
     .GreatestPriority = -1},
};

} // namespace

const Datasheet &datasheet(const Target &Gpu) {
  assert(std::size(Sheets) == allTargets().size());
  return Sheets[&Gpu - allTargets().data()];
}

} // namespace gpuport

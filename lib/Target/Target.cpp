#include "Target/Target.h"

#include <algorithm>

namespace gpuport {
namespace {

constexpr unsigned KiB = 1024;
constexpr int MiB = 1 << 20;
constexpr uint64_t GiB = uint64_t{1} << 30;

// The first target of each language is its default.
constexpr Target Targets[] = {
    {.Name = "h100",
     .ProductName = "NVIDIA H100 80GB HBM3",
     .Architecture = "sm_90",
     .Lang = Language::Cuda,
     .Major = 9,
     .Minor = 0,
     .WarpSize = 32,
     .Multiprocessors = 132,
     .MaxThreadsPerBlock = 1024,
     .MaxThreadsPerMultiprocessor = 2048,
     .MaxBlocksPerMultiprocessor = 32,
     .MaxBlockSize = {1024, 1024, 64},
     .MaxGridSize = {2147483647, 65535, 65535},
     .GlobalMemory = 85017493504,
     .ConstantMemory = 64 * KiB,
     .SharedMemoryPerBlock = 48 * KiB,
     .SharedMemoryPerBlockOptIn = 227 * KiB,
     .SharedMemoryPerMultiprocessor = 228 * KiB,
     .HasTextures = true,
     .Sheet = {.ClockRate = 1980000,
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
               .GreatestPriority = -5}},
    {.Name = "mi300x",
     .ProductName = "AMD Instinct MI300X",
     .Architecture = "gfx942",
     .Lang = Language::Hip,
     .Major = 9,
     .Minor = 4,
     .WarpSize = 64,
     .Multiprocessors = 304,
     .MaxThreadsPerBlock = 1024,
     .MaxThreadsPerMultiprocessor = 2048,
     .MaxBlocksPerMultiprocessor = 32,
     .MaxBlockSize = {1024, 1024, 1024},
     .MaxGridSize = {2147483647, 65536, 65536},
     .GlobalMemory = 192 * GiB,
     .ConstantMemory = 2147483647,
     .SharedMemoryPerBlock = 64 * KiB,
     .SharedMemoryPerBlockOptIn = 64 * KiB,
     .SharedMemoryPerMultiprocessor = 64 * KiB,
     .HasTextures = false,
     .Sheet = {.ClockRate = 2100000,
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
               .GreatestPriority = -1}},
    {.Name = "rx7900",
     .ProductName = "AMD Radeon RX 7900 XTX",
     .Architecture = "gfx1100",
     .Lang = Language::Hip,
     .Major = 11,
     .Minor = 0,
     .WarpSize = 32,
     .Multiprocessors = 48,
     .MaxThreadsPerBlock = 1024,
     .MaxThreadsPerMultiprocessor = 2048,
     .MaxBlocksPerMultiprocessor = 32,
     .MaxBlockSize = {1024, 1024, 1024},
     .MaxGridSize = {2147483647, 65536, 65536},
     .GlobalMemory = 24 * GiB,
     .ConstantMemory = 2147483647,
     .SharedMemoryPerBlock = 64 * KiB,
     .SharedMemoryPerBlockOptIn = 64 * KiB,
     .SharedMemoryPerMultiprocessor = 64 * KiB,
     .HasTextures = true,
     .Sheet = {.ClockRate = 2500000,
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
               .GreatestPriority = -1}},
};

} // namespace

const char *languageName(Language Lang) {
  return Lang == Language::Cuda ? "CUDA" : "HIP";
}

std::span<const Target> allTargets() { return Targets; }

const Target *findTarget(std::string_view Name) {
  const Target *Found = std::ranges::find(Targets, Name, &Target::Name);
  return Found == std::end(Targets) ? nullptr : Found;
}

std::string targetNames(std::optional<Language> Lang) {
  std::string Names;
  for (const Target &Gpu : Targets)
    if (Gpu.Lang == Lang.value_or(Gpu.Lang))
      Names += (Names.empty() ? "" : ", ") + std::string(Gpu.Name);
  return Names;
}

const Target &defaultTarget(Language Lang) {
  return *std::ranges::find(Targets, Lang, &Target::Lang);
}

} // namespace gpuport

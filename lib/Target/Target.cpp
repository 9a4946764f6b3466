#include "Target/Target.h"

#include <algorithm>

namespace gpuport {
namespace {

constexpr unsigned KiB = 1024;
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
     .HasTextures = true},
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
     .HasTextures = false},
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
     .HasTextures = true},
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

const Target &defaultTarget(Language Lang) {
  return *std::ranges::find(Targets, Lang, &Target::Lang);
}

} // namespace gpuport

// The GPUs that gpuport models, as data.

#ifndef GPUPORT_TARGET_TARGET_H
#define GPUPORT_TARGET_TARGET_H

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace gpuport {

enum class Language { Cuda, Hip };

/// "CUDA" or "HIP".
const char *languageName(Language Lang);

struct Target {
  /// What --target takes.
  const char *Name;
  /// What the device properties report.
  const char *ProductName;
  /// The compiler's name for it: sm_90, gfx942.
  const char *Architecture;
  /// The language whose programs it runs.
  Language Lang;
  unsigned Major, Minor;
  unsigned WarpSize;
  unsigned Multiprocessors;
  unsigned MaxThreadsPerBlock;
  unsigned MaxThreadsPerMultiprocessor;
  unsigned MaxBlocksPerMultiprocessor;
  std::array<unsigned, 3> MaxBlockSize;
  std::array<unsigned, 3> MaxGridSize;
  uint64_t GlobalMemory;
  uint64_t ConstantMemory;
  unsigned SharedMemoryPerBlock;
  /// The most that a kernel can ask for through its attributes.
  unsigned SharedMemoryPerBlockOptIn;
  unsigned SharedMemoryPerMultiprocessor;
  bool HasTextures;
};

std::span<const Target> allTargets();

/// The target of that name, or null.
const Target *findTarget(std::string_view Name);

const Target &defaultTarget(Language Lang);

} // namespace gpuport

#endif

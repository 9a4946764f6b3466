// The GPUs that gpuport models, as data.

#ifndef GPUPORT_TARGET_TARGET_H
#define GPUPORT_TARGET_TARGET_H

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace gpuport {

enum class Language { Cuda, Hip };

/// "CUDA" or "HIP".
const char *languageName(Language Lang);

/// The figures of a GPU that only its runtime API reports. The H100's were read
/// from the hardware; AMD's come from its published specifications.
struct Datasheet {
  /// In kilohertz.
  int ClockRate, MemoryClockRate;
  int MemoryBusBits;
  int L2CacheBytes, PersistingL2CacheBytes;
  int RegistersPerBlock, RegistersPerMultiprocessor;
  int CopyEngines;
  int SingleToDoubleRatio;
  bool HasEcc;
  /// What the system takes of a multiprocessor's shared memory for each block.
  unsigned ReservedSharedMemory;
  /// Shared memory is given out in multiples of this.
  unsigned SharedMemoryUnit;
  /// The most for the grid's width times the block's.
  uint64_t MaxThreadsAcrossGrid;
  /// Of the rows of a pitched allocation.
  unsigned PitchAlignment;
  unsigned TextureAlignment, TexturePitchAlignment;
  int MaxTexture1D, MaxTexture1DLinear;
  std::array<int, 2> MaxTexture2D;
  std::array<int, 3> MaxTexture3D;
  /// Of streams. A smaller number is a greater priority.
  int LeastPriority, GreatestPriority;
};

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
  Datasheet Sheet;
};

std::span<const Target> allTargets();

/// The target of that name, or null.
const Target *findTarget(std::string_view Name);

/// "h100, mi300x": those of \p Lang, or all. A language's default comes first.
std::string targetNames(std::optional<Language> Lang = std::nullopt);

const Target &defaultTarget(Language Lang);

} // namespace gpuport

#endif

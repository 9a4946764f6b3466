// The figures of a GPU that only its runtime API reports. The H100's were read
// from the hardware; AMD's come from its published specifications.

#ifndef GPUPORT_TARGET_DATASHEET_H
#define GPUPORT_TARGET_DATASHEET_H

#include "Target/Target.h"

namespace gpuport {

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

const Datasheet &datasheet(const Target &Gpu);

} // namespace gpuport

#endif

// How fast each target is, as data for the time model. The H100's figures are
// what bench/calibration printed; a comment names the line where that is not
// plain. AMD's come from its published peaks, and what it does not publish is
// taken over from the H100.
//
// A cycle is one of a multiprocessor's. Other times are in nanoseconds, so a
// rate in bytes is one in GB/s.

#ifndef GPUPORT_TARGET_PERFORMANCE_H
#define GPUPORT_TARGET_PERFORMANCE_H

#include "Target/Resource.h"
#include "Target/Target.h"

namespace gpuport {

/// The machine instructions, and the sequences that compilers put for one.
enum class InstructionKind : uint8_t {
  Free,
  Float,
  Half,
  Double,
  Add,
  Multiply,
  Logic,
  Compare,
  Special,
  Convert,
  Divide,
  DivideByInvariant,
  LongDivide,
  FloatDivide,
  FloatRoot,
  DoubleDivide,
  Matrix,
  Shuffle,
  Texture,
  Memory,
  Branch,
  Barrier,
  Print,
};

constexpr size_t InstructionKindCount = size_t(InstructionKind::Print) + 1;

/// For one warp.
struct InstructionCost {
  /// How many instructions are issued.
  float Slots;
  Resource Unit;
  float UnitCycles;
  float Latency;
};

struct CachePerformance {
  /// What L1 keeps a tag for, what it fetches, and what L2 fetches.
  unsigned LineBytes, SectorBytes, DramBurstBytes;
  /// With shared memory, if the two are one.
  unsigned L1Bytes;
  bool L1HoldsShared;
  /// What L1 and shared memory give their lanes in a cycle.
  unsigned L1BytesPerCycle;
  /// What one multiprocessor can fetch from L2 in a cycle.
  double FetchBytesPerCycle;
  /// Data stays in the last cache up to the first size, and is gone by the
  /// second.
  double KeptBytes, LostBytes;
  double L2ReadRate, L2WriteRate;
  /// In lines, however little of each is wanted.
  double L2ReadRequestRate, L2WriteRequestRate;
  /// In one direction, and with reads and writes mixed.
  double DramRate, MixedDramRate;
  /// What a burst costs, in bursts, if its neighbour is not wanted.
  double LoneBurstCost;
  /// In cycles.
  double SharedLatency, L1Latency, L2Latency, DramLatency;
};

/// In cycles, for each turn that lanes need because they share an address.
struct AtomicPerformance {
  /// What a slice of L2 spends on a sector.
  double SliceTurn;
  /// How soon the same sector can be updated again.
  double IntegerTurn, FloatTurn;
  /// Of shared memory, where that is a loop around a compare-and-swap.
  double SharedLoopTurn;
};

struct HostPerformance {
  /// What a call takes on the host.
  double Launch, GraphLaunch, Copy, Record, Synchronize;
  /// What a library's routine takes on the device, however small it is.
  double LibraryCall;
  /// From the end of the work until the host knows of it.
  double Wake;
  /// From the end of a kernel to the start of the next.
  double StreamGap, GraphGap;
  double Allocation, PinnedAllocation, PinningRate;
  /// The bus, and a copy that the driver takes through its own buffers.
  double BusRate, PageableRate;
  /// An upload of more pageable memory than the host's caches hold is slower.
  double HostCacheBytes, UncachedUploadRate;
  double UploadLatency, DownloadLatency;
  /// Of managed memory that a kernel finds on the host.
  double FaultRate, FaultLatency;
};

/// In floating-point operations a nanosecond.
struct FlopRates {
  double Half, Float, Double;
};

struct Performance {
  /// Whether the figures were measured on the hardware.
  bool IsCalibrated;
  /// What a multiprocessor spends on issuing one instruction of one warp.
  double IssueCycles;
  /// The same for a warp that is alone.
  double LoneIssueCycles;
  std::array<InstructionCost, InstructionKindCount> Instructions;
  /// An empty kernel, and each further block of it.
  double EmptyKernel, BlockStart;
  /// Cycles from the end of a block until its successor runs.
  double BlockTurnover;
  CachePerformance Caches;
  AtomicPerformance Atomics;
  HostPerformance Host;
  /// The published peaks without matrix units, and what BLAS achieves.
  FlopRates Peak, MatrixProduct;
  /// The published peak.
  double PeakDramRate;

  const InstructionCost &costOf(InstructionKind Kind) const {
    return Instructions[size_t(Kind)];
  }
};

const Performance &performanceOf(const Target &Gpu);

} // namespace gpuport

#endif

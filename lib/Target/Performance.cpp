#include "Target/Performance.h"

#include <algorithm>

namespace gpuport {
namespace {

using enum Resource;

constexpr unsigned KiB = 1024;
constexpr double MiB = 1 << 20;

constexpr Performance H100 = {
    .IsCalibrated = true,
    .IssueCycles = 0.255,
    .LoneIssueCycles = 1.5,
    .Instructions = {{
        {0, Issue, 0, 0},            // Free
        {1, FloatUnits, 0.25, 4},    // Float
        {1, FloatUnits, 0.38, 8},    // Half
        {1, DoubleUnits, 0.53, 8},   // Double
        {1, FloatUnits, 0.1, 4},     // Add, which either unit can do
        {1, FloatUnits, 0.5, 4},     // Multiply
        {1, IntegerUnits, 0.5, 4},   // Logic
        {1, IntegerUnits, 0.5, 8},   // Compare
        {1, SpecialUnits, 2, 18},    // Special
        {1, SpecialUnits, 2, 17},    // Convert
        {21, SpecialUnits, 6, 127},  // Divide
        {10, IntegerUnits, 3, 60},   // DivideByInvariant
        {30, SpecialUnits, 8, 177},  // LongDivide
        {14, SpecialUnits, 4, 57},   // FloatDivide
        {11, SpecialUnits, 2, 57},   // FloatRoot
        {20, DoubleUnits, 7.5, 110}, // DoubleDivide
        {2, TensorCores, 3.4, 28},   // Matrix
        {1, L1, 1, 26},              // Shuffle
        {1, L1, 8, 100},             // Texture: 4 lanes a cycle
        {1, Issue, 0, 0},            // Memory
        {1, Issue, 0, 14},           // Branch
        {1, Barriers, 2.2, 14},      // Barrier
        {200, Issue, 0, 20000},      // Print
    }},
    .EmptyKernel = 1000,
    .BlockStart = 0.602,
    .BlockTurnover = 400,
    .Caches = {.LineBytes = 128,
               .SectorBytes = 32,
               .DramBurstBytes = 64,
               .L1Bytes = 256 * KiB,
               .L1HoldsShared = true,
               .L1BytesPerCycle = 128,
               .FetchBytesPerCycle = 56,
               .KeptBytes = 30 * MiB,
               .LostBytes = 42 * MiB,
               .L2ReadRate = 6000,
               .L2WriteRate = 4000,
               .L2ReadRequestRate = 134,
               .L2WriteRequestRate = 64,
               .DramRate = 3210,
               .MixedDramRate = 3050,
               .LoneBurstCost = 1.5,
               .SharedLatency = 25,
               .L1Latency = 35,
               .L2Latency = 275,
               .DramLatency = 680},
    .Atomics = {.SliceTurn = 1.2,
                .IntegerTurn = 1.45,
                .FloatTurn = 3.48,
                .SharedLoopTurn = 6.9},
    .Host = {.Launch = 3900,
             .GraphLaunch = 1800,
             .Copy = 2000,
             .Record = 1400,
             .Synchronize = 500,
             .LibraryCall = 8000,
             .Wake = 3500,
             .StreamGap = 950,
             .GraphGap = 0,
             .Allocation = 45000,
             .PinnedAllocation = 880000,
             .PinningRate = 2,
             .BusRate = 53,
             .PageableRate = 10,
             .HostCacheBytes = 8 * MiB,
             .UncachedUploadRate = 6,
             .UploadLatency = 4000,
             .DownloadLatency = 1800,
             .FaultRate = 6.7,
             .FaultLatency = 130000},
    .Peak = {133800, 66900, 33500},
    .MatrixProduct = {850000, 52000, 63500},
    .PeakDramRate = 3352};

struct PublishedFigures {
  /// The lanes of a multiprocessor that do a float operation in a cycle.
  unsigned Lanes;
  unsigned LineBytes, SectorBytes, L1Bytes, L1BytesPerCycle;
  double LastCacheBytes, L2Rate, DramRate, BusRate;
  FlopRates Peak, MatrixPeak;
};

/// Assumes that the GPU gets as near to its peaks as the H100 does.
constexpr Performance fromPublished(unsigned WarpSize,
                                    const PublishedFigures &Sheet) {
  constexpr double H100Lanes = 128, H100Warp = 32, H100BusRate = 64;
  constexpr FlopRates H100MatrixPeak = {989400, 66900, 66900};
  Performance Result = H100;
  Result.IsCalibrated = false;
  double Slower = (WarpSize / H100Warp) * (H100Lanes / Sheet.Lanes);
  Result.IssueCycles *= Slower;
  for (InstructionCost &Cost : Result.Instructions) {
    // Integers take the floats' units, at the same rate.
    bool IsInteger = Cost.Unit == IntegerUnits || Cost.Unit == FloatUnits;
    if (IsInteger)
      Cost.UnitCycles = std::min<float>(Cost.UnitCycles, Cost.Slots / 4);
    Cost.UnitCycles *= Slower;
    if (Cost.Unit == DoubleUnits)
      Cost.UnitCycles *= (Sheet.Peak.Half / Sheet.Peak.Double) /
                         (H100.Peak.Half / H100.Peak.Double) / 2;
  }
  CachePerformance &Caches = Result.Caches;
  Caches.LineBytes = Sheet.LineBytes;
  Caches.SectorBytes = Caches.DramBurstBytes = Sheet.SectorBytes;
  Caches.L1Bytes = Sheet.L1Bytes;
  Caches.L1HoldsShared = false;
  Caches.L1BytesPerCycle = Sheet.L1BytesPerCycle;
  Caches.KeptBytes = Sheet.LastCacheBytes * 0.6;
  Caches.LostBytes = Sheet.LastCacheBytes;
  double Faster = Sheet.L2Rate / Caches.L2ReadRate;
  for (double *Rate : {&Caches.L2ReadRate, &Caches.L2WriteRate,
                       &Caches.L2ReadRequestRate, &Caches.L2WriteRequestRate})
    *Rate *= Faster;
  Caches.DramRate *= Sheet.DramRate / H100.PeakDramRate;
  Caches.MixedDramRate *= Sheet.DramRate / H100.PeakDramRate;
  Result.Host.BusRate *= Sheet.BusRate / H100BusRate;
  Result.Peak = Sheet.Peak;
  Result.PeakDramRate = Sheet.DramRate;
  for (auto Rate : {&FlopRates::Half, &FlopRates::Float, &FlopRates::Double})
    Result.MatrixProduct.*Rate *= Sheet.MatrixPeak.*Rate / H100MatrixPeak.*Rate;
  return Result;
}

// The last cache of both is AMD's Infinity Cache.
constexpr Performance Mi300x =
    fromPublished(64, {.Lanes = 64,
                       .LineBytes = 128,
                       .SectorBytes = 128,
                       .L1Bytes = 32 * KiB,
                       .L1BytesPerCycle = 128,
                       .LastCacheBytes = 256 * MiB,
                       .L2Rate = 17200,
                       .DramRate = 5300,
                       .BusRate = 64,
                       .Peak = {163400, 163400, 81700},
                       .MatrixPeak = {1307400, 163400, 163400}});

constexpr Performance Rx7900 =
    fromPublished(32, {.Lanes = 128,
                       .LineBytes = 128,
                       .SectorBytes = 64,
                       .L1Bytes = 64 * KiB,
                       .L1BytesPerCycle = 256,
                       .LastCacheBytes = 96 * MiB,
                       .L2Rate = 3500,
                       .DramRate = 960,
                       .BusRate = 32,
                       .Peak = {122800, 61400, 1920},
                       .MatrixPeak = {122800, 61400, 1920}});

} // namespace

const Performance &performanceOf(const Target &Gpu) {
  std::string_view Name = Gpu.Name;
  return Name == "mi300x" ? Mi300x : Name == "rx7900" ? Rx7900 : H100;
}

} // namespace gpuport

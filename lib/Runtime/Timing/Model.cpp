#include "Runtime/Timing/Model.h"

#include <cmath>

namespace gpuport::rt::timing {
namespace {

/// The greatest of \p Times, and more where others come near it, as work then
/// queues. The lower \p Sharpness is, the more.
double combine(std::span<const double> Times, double Sharpness) {
  double Sum = 0;
  for (double Time : Times)
    Sum += std::pow(Time, Sharpness);
  return std::pow(Sum, 1 / Sharpness);
}

double combine(std::initializer_list<double> Times, double Sharpness) {
  return combine(std::span(Times), Sharpness);
}

// Between the units of a multiprocessor, between the levels of memory, between
// latency and memory, and between those and the multiprocessor.
constexpr double UnitSharpness = 8, LevelSharpness = 4, QueueSharpness = 2,
                 OverlapSharpness = 3;

} // namespace

KernelTime timeOf(const Target &Gpu, const Demand &Wanted,
                  const Movement &Moved, uint64_t Blocks,
                  unsigned MostResident) {
  using enum Resource;
  const Performance &Speed = performanceOf(Gpu);
  const CachePerformance &Caches = Speed.Caches;
  double Cycle = 1e6 / Gpu.Sheet.ClockRate;
  double OnBusiest = std::ceil(double(Blocks) / Gpu.Multiprocessors);
  double PerMultiprocessor = OnBusiest / Blocks * Cycle;

  KernelTime Time;
  ResourceUse &Bounds = Time.Bounds;
  for (const LineDemand &Line : Wanted.Lines)
    for (size_t Which = 0; Which <= size_t(L2); ++Which)
      Bounds[Which] +=
          Line.Use[Which] * (Which < size_t(L2) ? PerMultiprocessor : 1);
  Bounds[L2] = std::max(Bounds[L2], Wanted.FetchCycles * PerMultiprocessor);
  double Mixed = 2 * std::min(Moved.DramRead, Moved.DramWritten) /
                 std::max(Moved.DramRead + Moved.DramWritten, 1.0);
  Bounds[Dram] =
      Moved.DramCost / std::lerp(Caches.DramRate, Caches.MixedDramRate, Mixed);
  Bounds[Atomics] = Wanted.AtomicCycles * Cycle;
  Bounds[Bus] = Moved.BusBytes / Speed.Host.BusRate;
  Bounds[BlockStarts] = (Blocks - 1) * Speed.BlockStart;

  // A warp waits for the slowest of several requests.
  double FromDram = std::min(1.0, 2 * Moved.MissRate);
  auto Taken = [&](Cycles Both) {
    return std::lerp(Both.FromL2, Both.FromDram, FromDram) * Cycle;
  };
  double Waves = std::ceil(OnBusiest / MostResident);
  Bounds[Latency] = std::max(Waves * Taken(Wanted.BlockLatency) +
                                 (Waves - 1) * Speed.BlockTurnover * Cycle,
                             Taken(Wanted.LongestBlock));

  double Units = combine(std::span(Bounds).first(size_t(L2)), UnitSharpness);
  double Memory = combine({Bounds[L2], Bounds[Dram]}, LevelSharpness);
  double Waiting = combine({Bounds[Latency], Memory}, QueueSharpness);
  double Running = combine({combine({Units, Waiting}, OverlapSharpness),
                            Bounds[Atomics], Bounds[Bus], Bounds[BlockStarts]},
                           2 * UnitSharpness);
  double Migration =
      Moved.MigratedBytes > 0
          ? Speed.Host.FaultLatency + Moved.MigratedBytes / Speed.Host.FaultRate
          : 0;
  Bounds[Bus] += Migration;
  Time.Duration = Speed.EmptyKernel + Running + Migration;
  double Filled = Blocks / (Waves * MostResident * Gpu.Multiprocessors);
  Time.Exclusive =
      std::min(Time.Duration,
               std::max({Running * Filled,
                         Units * Blocks / (OnBusiest * Gpu.Multiprocessors),
                         Bounds[Dram], Bounds[Bus], Bounds[BlockStarts]}));
  return Time;
}

} // namespace gpuport::rt::timing

#include "Execute/Bottleneck.h"

#include "Support/Words.h"
#include "Target/Performance.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace gpuport {
namespace {

/// A percentage from which a waste is worth naming.
constexpr int64_t Much = 40;

struct Words {
  std::string Cause, Advice;
};

std::string describe(Extent Size) {
  if (Size.Z > 1)
    return formatv("({0},{1},{2})", Size.X, Size.Y, Size.Z);
  return Size.Y > 1 ? formatv("({0},{1})", Size.X, Size.Y).str()
                    : std::to_string(Size.X);
}

int64_t warpsInBlock(const KernelAnalysis &Kernel, const Target &Gpu) {
  return divideCeil(Kernel.Block.volume(), Gpu.WarpSize);
}

Words uncoalesced(const BusiestLine &Line) {
  return {formatv("Its accesses to global memory are not coalesced: no lane "
                  "wants {0}% of the bytes that they move.",
                  Line.UnusedBytes),
          "Let neighbouring threads access neighbouring addresses, if need be "
          "through a tile in shared memory."};
}

Words explainL1(const BusiestLine &Line) {
  if (Line.SharedAtomics >= Much)
    return {"Its atomics in shared memory take turns at the same words.",
            "Add up within each thread or warp first."};
  if (Line.Conflicts >= Much)
    return {formatv("Bank conflicts take {0}% of its time in shared memory.",
                    Line.Conflicts),
            "Pad the rows of the array by one element, or index it so that "
            "neighbouring threads use different banks."};
  if (Line.UnusedBytes >= Much)
    return uncoalesced(Line);
  if (Line.Shared >= Much)
    return {"It makes as many accesses as shared memory can serve.",
            "Let each thread compute several results, and keep what they share "
            "in registers."};
  return {"It makes as many requests as the L1 cache can serve.",
          "Reuse loaded values: keep a tile in shared memory, or let each "
          "thread compute several results."};
}

Words explainInstructions(const BusiestLine &Line) {
  if (Line.IdleLanes >= Much)
    return {formatv("It is limited by its instructions, and {0}% of their "
                    "lanes are idle.",
                    Line.IdleLanes),
            "Give the threads of a warp the same branches and the same number "
            "of turns, and fill whole warps."};
  return {"It issues as many instructions as the GPU can.",
          "Do less for each element: move work out of loops, avoid division, "
          "and let each thread take several elements."};
}

Bottleneck explainLatency(const KernelAnalysis &Kernel, const Target &Gpu) {
  const char *Name = nameOf(Resource::Latency);
  int64_t Blocks = Kernel.Grid.volume(), Room = Gpu.MaxThreadsPerMultiprocessor;
  int64_t Threads = Kernel.Block.volume();
  if (Blocks < Kernel.Resident.Blocks * Gpu.Multiprocessors / 2)
    return {Name, Kernel.Busiest.Where,
            formatv("It waits for results with nothing else to run: it has "
                    "{0} in {1}, and the GPU has room for {2}.",
                    countOf(Blocks * Threads, "thread"),
                    countOf(Blocks, "block"), Room * Gpu.Multiprocessors),
            "Spread the work over more blocks."};
  if (2 * Kernel.Resident.Blocks * warpsInBlock(Kernel, Gpu) * Gpu.WarpSize >
      Room)
    return {Name, Kernel.Busiest.Where,
            "Each thread waits for one result before it can ask for the next.",
            "Give each thread several independent elements, or wider loads."};
  // In the order of Limiter.
  constexpr const char *Advice[] = {
      "Use a block size that divides what a multiprocessor holds.",
      "Use larger blocks.",
      "Keep fewer values in each thread, or give it __launch_bounds__.",
      "Use less shared memory for each block."};
  return {Name, Kernel.Busiest.Where,
          "It waits for results, and its occupancy is too low to hide that.",
          Advice[size_t(Kernel.Resident.LimitedBy)]};
}

Words explain(Resource Limit, const KernelAnalysis &Kernel) {
  const BusiestLine &Line = Kernel.Busiest;
  switch (Limit) {
  case Resource::DoubleUnits:
    return {"It keeps the double-precision units busy.",
            "Use float where that is precise enough. A literal without an f "
            "makes its expression double."};
  case Resource::SpecialUnits:
    return {"It keeps busy the units for divisions, roots, conversions and "
            "transcendental functions.",
            "Compute such values once, or multiply by a reciprocal."};
  case Resource::TensorCores:
    return {"It keeps the matrix units busy.",
            "Only a smaller problem or a narrower type will make it faster."};
  case Resource::Barriers:
    return {"It spends its time at barriers.",
            "Do more between barriers, or trade values with shuffles."};
  case Resource::ConstantCache:
    return {"Constant memory serves one address at a time.",
            "Keep data that differs by lane in global or shared memory."};
  case Resource::L1:
    return explainL1(Line);
  case Resource::L2:
  case Resource::Dram:
    if (Line.UnusedBytes >= Much)
      return uncoalesced(Line);
    if (Limit == Resource::L2)
      return {"It moves as much data as the L2 cache can.",
              "Keep what a block reads more than once in shared memory."};
    return {"It moves as much data as the GPU's memory can.",
            "Only moving less will help: use narrower types, or join it with "
            "the kernel before or after it."};
  case Resource::Atomics:
    return {"Its atomics take turns at a few addresses.",
            "Add up within each block first, in shared memory or with "
            "shuffles, and make one atomic for the block."};
  case Resource::Bus:
    if (Kernel.MigratedBytes > 0)
      return {"It waits for managed memory to come from the host.",
              "Prefetch that memory to the device before the launch."};
    return {"It accesses the host's memory across the bus.",
            "Copy the data to the device if it is used more than once."};
  case Resource::BlockStarts:
    return {"Its blocks end faster than the GPU can start them.",
            "Use larger blocks, or give each thread more elements."};
  default:
    return explainInstructions(Line);
  }
}

} // namespace

Utilization utilizationOf(const Activity &Launches, const Target &Gpu) {
  const KernelAnalysis &Kernel = *Launches.Kernel;
  const Performance &Speed = performanceOf(Gpu);
  double PerBlock = double(warpsInBlock(Kernel, Gpu)) * Gpu.WarpSize /
                    Gpu.MaxThreadsPerMultiprocessor;
  double Resident = Kernel.Resident.Blocks;
  double Total = std::max<int64_t>(Launches.Total, 1);
  return {PerBlock * Resident,
          PerBlock * std::min(Resident, double(Kernel.Grid.volume()) /
                                            Gpu.Multiprocessors),
          Launches.Bytes / Total,
          Speed.PeakDramRate,
          Launches.Flops / Total,
          Kernel.InMatrices ? Speed.MatrixProduct.Half
          : Kernel.InDouble ? Speed.Peak.Double
                            : Speed.Peak.Float};
}

Bottleneck bottleneckOf(const KernelAnalysis &Kernel, const Target &Gpu) {
  const auto *Longest = max_element(Kernel.Bounds);
  auto Limit = Resource(Longest - Kernel.Bounds.begin());
  if (double Launch = performanceOf(Gpu).Host.Launch; *Longest < Launch / 2)
    return {"launch",
            {},
            "It is shorter than the " + describeTime(Launch) +
                " that a launch costs the host.",
            "Give it more data before you judge its speed."};
  if (Limit == Resource::Latency)
    return explainLatency(Kernel, Gpu);
  auto [Cause, Advice] = explain(Limit, Kernel);
  if (Limit != Resource::BlockStarts && Limit < Resource::Dram &&
      2 * Kernel.Grid.volume() <= Gpu.Multiprocessors)
    Advice = formatv("It uses only {0} of {1} multiprocessors, so first spread "
                     "the work over more blocks.",
                     Kernel.Grid.volume(), Gpu.Multiprocessors);
  return {nameOf(Limit), Kernel.Busiest.Where, Cause, Advice};
}

const char *nameOf(Resource Which) {
  constexpr const char *Names[ResourceCount] = {
      "issue",        "float_units",    "integer_units",
      "double_units", "special_units",  "tensor_cores",
      "barriers",     "constant_cache", "l1",
      "l2",           "dram",           "atomics",
      "bus",          "block_starts",   "latency"};
  return Names[size_t(Which)];
}

const char *nameOf(Limiter Which) {
  constexpr const char *Names[] = {"threads", "blocks", "registers",
                                   "shared_memory"};
  return Names[size_t(Which)];
}

std::string describeTime(double Nanoseconds) {
  double Value = Nanoseconds / 1e3;
  const char *Unit = "us";
  for (const char *Larger : {"ms", "s"})
    if (Value >= 999.5) {
      Value /= 1e3;
      Unit = Larger;
    }
  return formatv(Value < 9.995   ? "{0:f2} {1}"
                 : Value < 99.95 ? "{0:f1} {1}"
                                 : "{0:f0} {1}",
                 Value, Unit);
}

std::string describeShape(Extent Grid, Extent Block) {
  return "<<<" + describe(Grid) + ", " + describe(Block) + ">>>";
}

std::string titleOf(const Activity &Each) {
  return Each.Kernel
             ? Each.Name + describeShape(Each.Kernel->Grid, Each.Kernel->Block)
             : "[" + Each.Name + "]";
}

} // namespace gpuport

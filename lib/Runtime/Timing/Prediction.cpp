#include "Runtime/Timing/Prediction.h"

#include "Runtime/Core/Device.h"
#include "Runtime/Core/Program.h"
#include "Runtime/Timing/BlockWalker.h"
#include "Runtime/Timing/Ledger.h"
#include "Runtime/Timing/Sample.h"

#include <bit>
#include <cstring>
#include <map>

namespace gpuport::rt::timing {
namespace {

struct Sampled {
  Demand Wanted;
  size_t DataHash;
};

/// The launches of one kernel with one shape.
struct Series {
  /// By the bytes of the arguments that steer.
  std::map<std::string, Sampled> Samples;
  /// By the magnitudes of those arguments.
  std::map<std::string, const Demand *> Latest;
  /// Of all its launches, and of the samples that were taken of them.
  double Steps = 0, StepsWalked = 0;
};

struct AllSeries : std::map<LaunchShape, Series> {};

struct Steering {
  std::string Bytes;
  /// How many bits each number needs.
  std::string Magnitudes;
};

Steering steeringArguments(const Launch &What) {
  const sketch::Header &Sketch = *sketchOf(*What.Code);
  Steering Found;
  for (const sketch::Argument &Argument : Sketch[Sketch.Arguments])
    if (Argument.Steers && Argument.Parameter < What.Code->ParameterCount) {
      auto [Offset, Size] = What.Code->Parameters[Argument.Parameter];
      const char *Start = static_cast<const char *>(What.Arguments) + Offset;
      Found.Bytes.append(Start, Size);
      uint64_t Value = 0;
      if (Size <= sizeof Value)
        std::memcpy(&Value, Start, Size);
      Found.Magnitudes += char(std::bit_width(Value));
    }
  return Found;
}

size_t hashOf(std::span<const abi::Range> Data) {
  size_t Hash = 0;
  for (auto [Start, Size] : Data)
    if (const Allocation *Memory = findAllocation(Start);
        Memory && !Memory->Freed && Memory->contains(Start, Size))
      Hash = Hash * 31 + std::hash<std::string_view>()(
                             {static_cast<const char *>(Start), Size});
  return Hash;
}

const Demand &demandOf(const Launch &What, unsigned ResidentBlocks) {
  // Thousands of small launches that all differ would take longer to sample
  // than to run, so beyond this the latest sample also stands for others whose
  // arguments are about as large.
  constexpr double FreeSteps = 1e6, LargestShare = 0.02;
  constexpr size_t MostKept = 256;
  Series &Known = currentDevice().part<AllSeries>()[shapeOf(What)];
  auto [Arguments, Magnitudes] = steeringArguments(What);
  bool MaySample = Known.StepsWalked < FreeSteps + LargestShare * Known.Steps ||
                   !Known.Latest.contains(Magnitudes);
  auto Found = Known.Samples.find(Arguments);
  if (Found != Known.Samples.end() &&
      (!MaySample ||
       Found->second.DataHash == hashOf(Found->second.Wanted.DataRead))) {
    Known.Latest[Magnitudes] = &Found->second.Wanted;
  } else if (MaySample) {
    if (Known.Samples.size() == MostKept) {
      Known.Samples.clear();
      Known.Latest.clear();
    }
    Sampled &New = Known.Samples[Arguments];
    New.Wanted = sampleLaunch(gpu(), What, ResidentBlocks);
    New.DataHash = hashOf(New.Wanted.DataRead);
    Known.Latest[Magnitudes] = &New.Wanted;
    Known.StepsWalked += New.Wanted.StepsWalked;
  }
  const Demand &Wanted = *Known.Latest[Magnitudes];
  Known.Steps += Wanted.Steps;
  return Wanted;
}

} // namespace

unsigned registersOf(const abi::Kernel &Code) {
  return sketchOf(Code) ? sketchOf(Code)->MachineRegisters : 0;
}

bool lacksRegisters(const abi::Kernel &Code, uint64_t Threads) {
  return sketchOf(Code) && sketchOf(Code)->EnforcesRegisters &&
         Threads > mostThreadsWith(gpu(), registersOf(Code));
}

KernelTime predictLaunch(const Launch &What) {
  const Target &Gpu = gpu();
  if (!sketchOf(*What.Code)) {
    noteUnpredictedLaunch();
    return {.Duration = performanceOf(Gpu).EmptyKernel};
  }
  Occupancy Held = occupancyOf(Gpu, What.Block.volume(),
                               uint64_t{What.Code->StaticSharedBytes} +
                                   What.DynamicSharedBytes,
                               registersOf(*What.Code));
  Held.Blocks = std::max(Held.Blocks, 1u);
  uint64_t Blocks = What.Grid.volume();
  const Demand &Wanted = demandOf(
      What,
      std::min<uint64_t>(Held.Blocks, (Blocks - 1) / Gpu.Multiprocessors + 1));
  Movement Moved = moveDataFor(Wanted);
  KernelTime Time = timeOf(Gpu, Wanted, Moved, Blocks, Held.Blocks);
  enterInLedger(What, Held, Wanted, Moved, Time);
  return Time;
}

} // namespace gpuport::rt::timing

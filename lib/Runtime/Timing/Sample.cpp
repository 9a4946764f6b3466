#include "Runtime/Timing/Sample.h"

#include "Runtime/Timing/BlockWalker.h"

#include <cmath>
#include <numbers>
#include <set>

namespace gpuport::rt::timing {
namespace {

constexpr size_t FewestBlocks = 4, MostBlocks = 64;
/// A sample may take so many steps, or so large a part of the grid's.
constexpr double FreeSteps = 20000, LargestShare = 0.01, MostSteps = 2e6;

/// The \p Nth of a sequence that covers the grid evenly, however soon it stops.
uint64_t spreadBlock(abi::Dim3 Grid, unsigned Nth) {
  auto Along = [&](uint32_t Size, double Pace) {
    return uint64_t(std::fmod(Nth * Pace, 1.0) * Size);
  };
  using namespace std::numbers;
  return Along(Grid.X, phi) +
         Grid.X * (Along(Grid.Y, sqrt2) + Grid.Y * Along(Grid.Z, sqrt3));
}

void addLines(Demand &Total, const Demand &Block, double Weight) {
  for (size_t I = 0; I < Block.Lines.size(); ++I) {
    LineDemand &Sum = Total.Lines[I];
    for (size_t Which = 0; Which < ResourceCount; ++Which)
      Sum.Use[Which] += Weight * Block.Lines[I].Use[Which];
    for (auto Field : {&LineDemand::WantedBytes, &LineDemand::SectorBytes,
                       &LineDemand::ConflictCycles, &LineDemand::SharedCycles,
                       &LineDemand::SharedAtomicCycles, &LineDemand::IdleIssue})
      Sum.*Field += Weight * Block.Lines[I].*Field;
  }
}

void addBuffers(Demand &Total, const Demand &Block, double Weight) {
  for (size_t I = 0; I < Block.Buffers.size(); ++I) {
    const BufferDemand &Own = Block.Buffers[I];
    if (I == Total.Buffers.size())
      Total.Buffers.push_back({Own.Number, Own.Start, Own.Kind});
    BufferDemand &Sum = Total.Buffers[I];
    Sum.Lowest = std::min(Sum.Lowest, Own.Lowest);
    Sum.Highest = std::max(Sum.Highest, Own.Highest);
    Sum.StoredBytes += Weight * Own.StoredBytes;
    Sum.RereadBytes += Weight * Own.RereadBytes;
    for (auto Way : {&BufferDemand::Read, &BufferDemand::Written})
      for (auto Field : {&Traffic::Bytes, &Traffic::Scattered, &Traffic::Lone})
        (Sum.*Way).*Field += Weight * (Own.*Way).*Field;
  }
}

/// The first two of \p Blocks are the grid's ends, which are seldom typical.
/// They stand for themselves alone, unless there are no others.
Demand extrapolate(std::span<const Demand> Blocks, double GridBlocks) {
  struct Place {
    double ForGrid = 0, Sampled = 0;
    size_t Visitors = 0;
  };
  std::unordered_map<uint64_t, Place> Contended;
  Demand Total = {.Lines = std::vector<LineDemand>(Blocks[0].Lines.size())};
  for (size_t Nth = 0; const Demand &Block : Blocks) {
    double Weight = Blocks.size() <= 2 ? GridBlocks / Blocks.size()
                    : Nth++ < 2        ? 1
                                       : (GridBlocks - 2) / (Blocks.size() - 2);
    addLines(Total, Block, Weight);
    addBuffers(Total, Block, Weight);
    for (auto Field :
         {&Demand::FetchCycles, &Demand::MatrixFlops, &Demand::Steps})
      Total.*Field += Weight * Block.*Field;
    for (auto Field : {&FlopRates::Half, &FlopRates::Float, &FlopRates::Double})
      Total.Flops.*Field += Weight * Block.Flops.*Field;
    Total.BlockLatency =
        Total.BlockLatency + Block.BlockLatency * (Weight / GridBlocks);
    Total.LongestBlock = later(Total.LongestBlock, Block.BlockLatency);
    Total.StepsWalked += Block.StepsWalked;
    Total.IsCutShort |= Block.IsCutShort;
    for (auto [Key, Taken] : Block.Contended) {
      Place &At = Contended[Key];
      At = {At.ForGrid + Weight * Taken, At.Sampled + Taken, At.Visitors + 1};
    }
  }
  // A place that few of the sampled blocks update is not the whole grid's.
  for (auto [Key, At] : Contended)
    Total.AtomicCycles = std::max(
        Total.AtomicCycles, At.Visitors > 1 && 2 * At.Visitors > Blocks.size()
                                ? At.ForGrid
                                : At.Sampled);
  return Total;
}

bool wantsMore(std::span<const Demand> Blocks, double GridBlocks,
               bool IsSteeredByData) {
  double Walked = 0, Steps = 0;
  for (const Demand &Block : Blocks) {
    Walked += Block.StepsWalked;
    Steps += Block.Steps / Blocks.size();
  }
  if (Blocks.size() < FewestBlocks)
    return Blocks.size() < FewestBlocks - 1 || Walked < MostSteps / 4;
  auto [Least, Most] = std::ranges::minmax_element(Blocks, {}, &Demand::Steps);
  constexpr double Alike = 0.95;
  bool MayDiffer = Least->Steps < Alike * Most->Steps ||
                   (IsSteeredByData && Walked < FreeSteps);
  return MayDiffer && Blocks.size() < MostBlocks &&
         Walked < std::clamp(LargestShare * Steps * GridBlocks, FreeSteps,
                             MostSteps);
}

} // namespace

Demand sampleLaunch(const Target &Gpu, const Launch &What,
                    unsigned ResidentBlocks) {
  BlockWalker Walker(Gpu, What, ResidentBlocks);
  const abi::Dim3 &Grid = What.Grid;
  uint64_t Count = Grid.volume();
  std::vector<Demand> Blocks;
  std::set<uint64_t> Taken;
  auto Walk = [&](uint64_t Linear) {
    if (Taken.insert(Linear).second)
      Blocks.push_back(Walker.walk({uint32_t(Linear % Grid.X),
                                    uint32_t(Linear / Grid.X % Grid.Y),
                                    uint32_t(Linear / Grid.X / Grid.Y)}));
  };
  Walk(0);
  Walk(Count - 1);
  for (unsigned Nth = 1; Taken.size() < Count && Nth < 4 * MostBlocks &&
                         wantsMore(Blocks, Count, Walker.isSteeredByData());
       ++Nth)
    Walk(spreadBlock(Grid, Nth));
  Demand Total = extrapolate(Blocks, Count);
  Total.DataRead = Walker.takeDataRead();
  return Total;
}

} // namespace gpuport::rt::timing

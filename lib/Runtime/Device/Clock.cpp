// The cycle counter that kernels read. It measures nothing: a thread's reading
// depends only on how many it has taken, so that every run reads the same.

#include "Runtime/Core/Thread.h"

#include <map>
#include <tuple>

namespace gpuport::rt {
namespace {

/// The cycles that each thread of this worker's running blocks has counted.
struct Readings {
  uint64_t Launch = 0;
  std::map<std::tuple<uint32_t, uint32_t, uint32_t>, std::vector<uint64_t>>
      Blocks;

  uint64_t &cyclesOf(const abi::Thread &Self) {
    const abi::Block &Group = *Self.Group;
    std::tuple Key(Group.Index.X, Group.Index.Y, Group.Index.Z);
    // Only a cooperative launch comes back to a block that it has left.
    if (Launch != currentDevice().Launches ||
        (!Group.Cooperative && !Blocks.contains(Key)))
      Blocks.clear();
    Launch = currentDevice().Launches;
    return Blocks.try_emplace(Key, Group.Size.volume())
        .first->second[Self.Rank];
  }
};

thread_local Readings Worker;

} // namespace

extern "C" uint64_t __gpuport_clock() {
  // Steps grow, so that a loop that waits for a second ends soon.
  constexpr uint64_t LeastStep = 32, Growth = 8, GreatestStep = 1 << 24;
  uint64_t &Cycles = Worker.cyclesOf(currentThread());
  Cycles += std::min(LeastStep + Cycles / Growth, GreatestStep);
  return (currentDevice().Launches << 32) + Cycles;
}

} // namespace gpuport::rt

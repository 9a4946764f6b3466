// Runs a kernel's blocks on one host thread, in the run's order. A block runs
// to its end unless it waits for another; then others are let in, as many as
// the GPU holds.

#ifndef GPUPORT_RUNTIME_ENGINE_GRIDRUNNER_H
#define GPUPORT_RUNTIME_ENGINE_GRIDRUNNER_H

#include "Runtime/Engine/BlockRunner.h"

#include <list>

namespace gpuport::rt {

class GridRunner {
public:
  explicit GridRunner(const Launch &What);

  /// Runs the blocks from \p First to before \p End.
  void run(uint64_t First, uint64_t End);

private:
  struct Resident {
    Resident(const Launch &What, StackPool &Stacks, unsigned Seat)
        : Runner(What, Stacks), Seat(Seat) {}

    BlockRunner Runner;
    const unsigned Seat;
    bool AtGridBarrier = false;
    /// Its shared memory, while another block has the real one.
    std::vector<char> Shared;
  };
  using Residents = std::list<Resident>;

  void admit(uint64_t Linear);
  void advance(Residents::iterator Block, bool IsNew);
  bool advanceWaiting();
  void checkGridBarrier() const;
  void passGridBarrier();
  void stopDeadlocked(bool AllBegun) const;

  const Launch &What;
  StackPool &Stacks;
  std::vector<std::span<char>> Shared;
  size_t Capacity;
  Residents Waiting, Spare;
};

} // namespace gpuport::rt

#endif

// What a running program tells gpuport of what it is doing. It lies in the file
// that GPUPORT_ACTIVITY names, which the program maps and gpuport reads now and
// then. The program reads no clock for it: gpuport does all the timing.

#ifndef GPUPORT_RUNTIME_ACTIVITYABI_H
#define GPUPORT_RUNTIME_ACTIVITYABI_H

#include <cstdint>

namespace gpuport::abi {

constexpr const char *ActivityVariable = "GPUPORT_ACTIVITY";

/// A kernel, a library's routine, or all copies.
struct Task {
  /// It ends with a zero.
  char Name[116];
  uint32_t IsKernel;
  uint64_t Runs;
};

struct Activity {
  static constexpr uint32_t MostTasks = 255;

  /// The task that is running, from 1, or 0 for host code.
  uint32_t Running;
  /// How many times the launch goes through its blocks.
  uint32_t Passes;
  /// Of the launch. BlocksDone counts all passes.
  uint64_t Blocks, BlocksDone;
  /// The last stands for all that have no room.
  Task Tasks[MostTasks];
};

} // namespace gpuport::abi

#endif

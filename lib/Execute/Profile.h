// The counters of a profiled run. docs/profiling.md describes every field.
//
// A kernel is {name, file, line, column, grid, block, warp_size, counters,
// lines}; each of its lines is {file, line, column, counters, samples}; and a
// sample, the line's costliest request of its kind, is {kind, bytes, cost,
// lanes: [{lane, value}]}. For the kinds "global" and "shared" a value is an
// offset in bytes from the start of a row of 128; for "branch", the way taken.

#ifndef GPUPORT_EXECUTE_PROFILE_H
#define GPUPORT_EXECUTE_PROFILE_H

#include "Execute/Run.h"

namespace gpuport {

struct Profile {
  /// One for each launch, in order.
  llvm::json::Array Kernels;
  /// {file, line, column, direction, bytes} for each line that copies.
  llvm::json::Array Copies;
};

Profile profileOf(const RunResult &Run);

/// Tables for the terminal. Launches from one line are added up.
std::string renderProfile(const Profile &Counts);

} // namespace gpuport

#endif

// One side of a program, with all that the page shows of it.

#ifndef GPUPORT_HTML_COLUMN_H
#define GPUPORT_HTML_COLUMN_H

#include "Verify/Verify.h"

namespace gpuport {

/// One request of one warp.
struct LaneSample {
  int64_t Bytes = 0, Cost = -1;
  /// By lane: an offset in bytes, or the way taken at a branch.
  std::map<int64_t, int64_t> Values;
};

/// What one line of one kernel did, over all launches.
struct LineProfile {
  /// In the order of their first launches.
  static std::vector<LineProfile> read(const SideReport &Side);

  /// The memory transactions, atomics, barriers and divergent branches.
  int64_t cost() const;

  std::string Kernel, File;
  unsigned Line = 0;
  std::map<std::string, int64_t, std::less<>> Counters;
  /// The costliest of each kind: "global", "shared" and "branch".
  std::map<std::string, LaneSample, std::less<>> Samples;
};

struct Column {
  /// "CUDA on a virtual h100".
  std::string title() const;
  /// The text of that line without its indentation, or "".
  llvm::StringRef sourceLine(llvm::StringRef File, unsigned Line) const;
  /// The run's journal records of one type.
  std::vector<const llvm::json::Object *> records(llvm::StringRef Type) const;

  const SideReport *Side;
  std::vector<Finding> Findings;
  std::vector<LineProfile> Lines;
};

/// Whether two paths name the same file, however they are spelled.
bool isSameFile(llvm::StringRef A, llvm::StringRef B);

/// A field of a journal record; 0 or "" if it is missing.
int64_t integerOf(const llvm::json::Object &Record, llvm::StringRef Key);
llvm::StringRef textOf(const llvm::json::Object &Record, llvm::StringRef Key);

} // namespace gpuport

#endif

// Running a child process under limits on time, memory and output. Neither the
// child nor what it starts outlives the call.

#ifndef GPUPORT_SUPPORT_PROCESS_H
#define GPUPORT_SUPPORT_PROCESS_H

#include "Support/Sandbox.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace gpuport {

/// Zero means no limit.
struct ProcessLimits {
  /// Wall-clock time. Time spent waiting for a person to type does not count.
  unsigned Seconds = 0;
  /// Resident memory, of the process and those that it starts.
  uint64_t MemoryBytes = 0;
  /// Standard output and standard error together.
  uint64_t OutputBytes = 0;
};

struct ProcessRequest {
  /// The program's path, then its arguments. No shell reads them.
  std::vector<std::string> Arguments;
  /// NAME=VALUE entries that add to or replace those of our environment.
  std::vector<std::string> Environment;
  /// Empty for ours.
  std::string WorkingFolder;
  /// The file to read standard input from. Empty for our own.
  std::string InputFile = "/dev/null";
  /// Pass the output on to ours as it comes, instead of collecting it.
  bool ForwardOutput = false;
  ProcessLimits Limits;
  /// If set, it also sees nothing of our environment.
  std::optional<Sandbox> Confined;
};

struct ProcessResult {
  enum EndingKind {
    Exited,
    Signalled,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    DiskLimit,
    ThreadLimit
  };

  EndingKind Ending = Exited;
  /// The exit status, or the signal's number.
  int Code = 0;
  std::string Output;
  std::string Errors;

  bool succeeded() const { return Ending == Exited && Code == 0; }
};

/// Fails if the process could not be started, if its output could not be passed
/// on, or if it ended with the disk of the temporary folder full. Safe from
/// several threads.
llvm::Expected<ProcessResult> runProcess(const ProcessRequest &Request);

} // namespace gpuport

#endif

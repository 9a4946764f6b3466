// Running a built program, and judging how it ended.

#ifndef GPUPORT_EXECUTE_RUN_H
#define GPUPORT_EXECUTE_RUN_H

#include "Report/Finding.h"
#include "Support/Process.h"
#include "llvm/Support/JSON.h"

namespace gpuport {

enum class RunVerdict {
  /// It exited with status 0, and nothing worse than a warning was found.
  Ok,
  /// A run-time check found an error, or the program crashed.
  Fault,
  /// It did not compile, or exited with another status.
  Failed,
  /// It used something that is not modelled, or hit a limit.
  Unsupported,
};

llvm::StringRef verdictName(RunVerdict Verdict);

struct RunResult {
  RunVerdict Verdict = RunVerdict::Ok;
  ProcessResult Process;
  std::vector<Finding> Findings;
  /// The journal's records other than findings, in order. Each has a "type".
  std::vector<llvm::json::Object> Records;
};

/// What the findings and the ending of \p Result amount to.
RunVerdict verdictOf(const RunResult &Result);

/// Unless its output is forwarded, a program that is crowded out of a shared
/// memory budget is run again alone.
llvm::Expected<RunResult> runProgram(ProcessRequest Request);

} // namespace gpuport

#endif

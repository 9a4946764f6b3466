// compute-sanitizer. A checked program already does the work of all its tools,
// so this only gathers the findings and sums them up.

#include "Execute/Run.h"
#include "Report/Terminal.h"
#include "StandIn.h"
#include "Support/Files.h"
#include "Support/Words.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gpuport {

static constexpr StringRef WithValue[] = {"tool",
                                          "leak-check",
                                          "error-exitcode",
                                          "log-file",
                                          "print-limit",
                                          "print-level",
                                          "show-backtrace",
                                          "report-api-errors",
                                          "racecheck-report",
                                          "target-processes",
                                          "launch-timeout",
                                          "kernel-name",
                                          "kernel-regex",
                                          "launch-count",
                                          "launch-skip",
                                          "padding",
                                          "demangle",
                                          "save",
                                          "language",
                                          "destroy-on-device-error",
                                          "track-stream-ordered-races",
                                          "check-exit-code",
                                          "check-device-heap",
                                          "check-api-memory-access",
                                          "c",
                                          "s"};

static bool wasChecked(const RunResult &Run) {
  return any_of(Run.Records, [](const json::Object &Record) {
    return Record.getString("type") == "start" &&
           Record.getInteger("checked") == 1;
  });
}

Expected<Outcome> stand_ins::computeSanitizer(const StandInCall &Call) {
  if (Call.asksWhatItIs()) {
    outs() << Call.identity();
    return Outcome();
  }
  Expected<LauncherArguments> Given =
      readLauncherArguments(Call.Name, Call.Arguments, WithValue);
  if (!Given)
    return Given.takeError();
  std::string Chosen = Given->Options["error-exitcode"];
  if (const char *FromShell = getenv("GPUPORT_ERROR_EXITCODE");
      FromShell && Chosen.empty())
    Chosen = FromShell;
  uint8_t ErrorStatus = 1;
  if (!Chosen.empty() && !to_integer(Chosen, ErrorStatus))
    return usageError("'" + Chosen + "' is no exit status");
  std::string Log = Given->Options["log-file"], Text;
  raw_string_ostream Logged(Text);
  raw_ostream &OS = Log.empty() ? static_cast<raw_ostream &>(outs()) : Logged;

  OS << "========= " << Call.identity();
  OS.flush();
  Expected<RunResult> Run =
      runProgram({.Arguments = Given->Program,
                  .Environment = {"GPUPORT_ERROR_EXITCODE=0"},
                  .InputFile = "",
                  .ForwardOutput = true});
  if (!Run)
    return Run.takeError();
  if (!wasChecked(*Run))
    return cannotTell("'" + Given->Program.front() + "' ran without checks",
                      "build it in this shell, and without --no-check");
  for (Finding &Found : Run->Findings)
    if (Found.Check == "device-leak" && Given->Options["leak-check"] == "full")
      Found.Level = Severity::Error;
  printFindings(OS, Run->Findings);
  size_t Errors =
      std::ranges::count(Run->Findings, Severity::Error, &Finding::Level);
  OS << "========= ERROR SUMMARY: " << countOf(Errors, "error") << '\n';
  if (!Log.empty())
    if (Error E = writeFile(Log, Text))
      return E;

  Outcome Result{.Status = Run->Process.Ending == ProcessResult::Exited
                               ? Run->Process.Code
                               : 1};
  if (ErrorStatus && verdictOf(*Run) == RunVerdict::Fault)
    Result.Status = ErrorStatus;
  return Result;
}

} // namespace gpuport

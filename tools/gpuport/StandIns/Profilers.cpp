// nvprof, ncu, nsys and rocprof. The shell's compilers build every program so
// that it can be profiled, and these turn that on and print gpuport's profile.

#include "Execute/ProfileReport.h"
#include "Execute/Run.h"
#include "Report/Terminal.h"
#include "StandIn.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gpuport {

/// \p WithValue lists the options that take the next word, parted by spaces.
static Expected<Outcome> profile(const StandInCall &Call,
                                 ArrayRef<std::string> Arguments,
                                 StringRef WithValue, raw_ostream &Report) {
  if (Call.asksWhatItIs()) {
    outs() << Call.identity();
    return Outcome();
  }
  Expected<LauncherArguments> Given = readLauncherArguments(
      Call.Name, Arguments, to_vector(split(WithValue, ' ')));
  if (!Given)
    return Given.takeError();
  Expected<RunResult> Run = runProgram({.Arguments = Given->Program,
                                        .Environment = {"GPUPORT_PROFILE=1"},
                                        .InputFile = "",
                                        .ForwardOutput = true});
  if (!Run)
    return Run.takeError();
  printFindings(errs(), Run->Findings);
  Outcome Result{.Status = Run->Process.Ending == ProcessResult::Exited
                               ? Run->Process.Code
                               : 1};
  Profile Counts = profileOf(*Run);
  if (!Counts.Gpu && Result.Status)
    return Result;
  if (!Counts.Gpu || Counts.LacksKernels)
    return cannotTell("'" + Given->Program.front() + "' left no profile",
                      "build it in this shell, and without --no-check");

  std::string Text = Call.identity() + renderProfile(Counts, *Counts.Gpu);
  if (any_of(ArrayRef<const char *>{"o", "output", "export", "export-profile"},
             [&](const char *Name) { return Given->Options.contains(Name); }))
    Text +=
        "No report file was written, as gpuport lacks the vendors' formats.\n";
  if (const std::string &Log = Given->Options["log-file"]; Log.empty())
    Report << Text;
  else if (Error E = writeFile(Log, Text))
    return E;
  return Result;
}

Expected<Outcome> stand_ins::nvprof(const StandInCall &Call) {
  return profile(Call, Call.Arguments,
                 "aggregate-mode cpu-profiling demangling devices e events "
                 "export-profile kernels log-file m metrics "
                 "normalized-time-unit o profile-api-trace profile-from-start "
                 "t timeout trace u unified-memory-profiling",
                 errs());
}

Expected<Outcome> stand_ins::ncu(const StandInCall &Call) {
  return profile(Call, Call.Arguments,
                 "c cache-control clock-control devices export import-source k "
                 "kernel-id kernel-name kernel-name-base launch-count "
                 "launch-skip log-file metrics nvtx-include o page "
                 "print-details print-summary print-units profile-from-start "
                 "replay-mode s section set target-processes",
                 outs());
}

Expected<Outcome> stand_ins::nsys(const StandInCall &Call) {
  StringRef Verb = Call.Arguments.empty() ? "" : StringRef(Call.Arguments[0]);
  if (Verb == "nvprof")
    return nvprof({Call.Name, Call.Arguments.drop_front(), Call.Folder});
  if (Verb != "profile" && !Call.asksWhatItIs())
    return cannotTell("gpuport's nsys has only 'profile' and 'nvprof'",
                      "'nsys profile PROGRAM' prints the statistics at once");
  return profile(
      Call, Call.Arguments.drop_front(),
      "b backtrace c capture-range cuda-memory-usage d delay "
      "duration f force-overwrite o output s sample stats t trace w y",
      outs());
}

Expected<Outcome> stand_ins::rocprof(const StandInCall &Call) {
  return profile(Call, Call.Arguments,
                 "basenames d f i input m o output-directory output-file "
                 "output-format pmc t timestamp",
                 outs());
}

} // namespace gpuport

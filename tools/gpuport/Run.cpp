// gpuport run: builds a program for the virtual GPU and runs it.

#include "Execute/Run.h"
#include "Command.h"
#include "CompileFlags.h"
#include "Execute/Build.h"
#include "Execute/Profile.h"
#include "LimitFlags.h"
#include "Support/Files.h"
#include "llvm/Support/Path.h"

using namespace gpuport;
using namespace llvm;

namespace {

Expected<Outcome> run(ArrayRef<std::string> ProgramArguments);

Command Run("run", "Build a program and run it on the virtual GPU",
            R"(
Examples:
  gpuport run add.cu                     run it, and check every access
  gpuport run add.cpp --target=rx7900    run a HIP port on 32 lanes
  gpuport run main.cu kernels.cu -- 500  several files, and an argument
  gpuport run transpose.cu --profile     count sectors and bank conflicts
)",
            run);

cl::list<std::string> Paths(cl::Positional, cl::sub(Run), cl::desc("FILES"));
cl::opt<std::string> TargetName(
    "target", cl::sub(Run), cl::value_desc("gpu"),
    cl::desc("h100 (the default for CUDA), mi300x (for HIP) or rx7900"));
cl::opt<bool> NoCheck("no-check", cl::sub(Run),
                      cl::desc("Leave the run-time checks out, for speed"));
cl::opt<bool> WithProfile("profile", cl::sub(Run),
                          cl::desc("Count what each launch and line does"));
cl::opt<bool> WarningsFail("werror", cl::sub(Run),
                           cl::desc("Exit with status 1 on warnings too"));
CompileFlags Compiling(Run);
LimitFlags Limiting(Run);

Expected<std::vector<SourceFile>> readSources() {
  if (Paths.empty())
    return usageError("no file to run", "usage: gpuport run FILES [-- ARGS]");
  std::vector<SourceFile> Files(Paths.size());
  for (auto [Path, File] : zip_equal(Paths, Files))
    if (Error E = readSource(Path).moveInto(File))
      return E;
  return Files;
}

/// A file of plain host code goes with either language.
Expected<const Target *> chooseTarget(ArrayRef<SourceFile> Files) {
  Expected<const Target *> Chosen = parseTarget(TargetName);
  if (!Chosen)
    return Chosen;
  const Target *Gpu = *Chosen;
  for (const SourceFile &File : Files) {
    if (File.isHostOnly())
      continue;
    if (!Gpu)
      Gpu = &defaultTarget(File.Lang);
    if (File.Lang != Gpu->Lang)
      return usageError(
          "'" + File.Path + "' is " + languageName(File.Lang) + ", but " +
              Gpu->Name + " runs " + languageName(Gpu->Lang),
          "'gpuport FILE.cu -o FILE.cpp' makes a HIP port, and 'gpuport verify "
          "FILE.cu' runs both");
  }
  return Gpu ? Gpu : &defaultTarget(Language::Cuda);
}

void setVerdict(Outcome &Result, RunVerdict Verdict, int ProgramStatus) {
  Result.Fields["verdict"] = verdictName(Verdict);
  Result.Status = ProgramStatus;
  if (Verdict == RunVerdict::Unsupported)
    Result.setStatus(ExitCode::CannotTell);
  else if (Verdict == RunVerdict::Fault ||
           (WarningsFail && !ProgramStatus &&
            hasFindingAtLeast(Result.Findings, Severity::Warning)))
    Result.setStatus(ExitCode::Problem);
}

Expected<Outcome> run(ArrayRef<std::string> ProgramArguments) {
  if (NoCheck && WithProfile)
    return usageError("--profile counts through the checks, so it cannot go "
                      "with --no-check");
  Expected<std::vector<SourceFile>> Files = readSources();
  if (!Files)
    return Files.takeError();
  BuildOptions Options = {.Compile = Compiling.options(),
                          .Check = !NoCheck,
                          .Profile = WithProfile};
  if (Error E = chooseTarget(*Files).moveInto(Options.Compile.Gpu))
    return E;
  Expected<TemporaryFolder> Folder = TemporaryFolder::create();
  if (!Folder)
    return Folder.takeError();

  std::string Program = Folder->file(sys::path::stem(Paths.front()));
  Expected<BuildResult> Built = buildProgram(*Files, Options, Program);
  if (!Built)
    return Built.takeError();
  Outcome Result = {.Findings = std::move(Built->Findings)};
  Result.Fields["target"] = Options.Compile.Gpu->Name;
  if (Built->Status != ExitCode::Fine) {
    setVerdict(Result,
               Built->Status == ExitCode::Problem ? RunVerdict::Failed
                                                  : RunVerdict::Unsupported,
               static_cast<int>(Built->Status));
    return Result;
  }

  ProcessRequest Request = {.Arguments = {Program},
                            .InputFile = "",
                            .ForwardOutput = true,
                            .Limits = Limiting.limits()};
  append_range(Request.Arguments, ProgramArguments);
  Expected<RunResult> Ran = runProgram(Request);
  if (!Ran)
    return Ran.takeError();
  append_range(Result.Findings, Ran->Findings);
  setVerdict(Result, Ran->Verdict, Ran->Process.Code);
  if (Ran->Process.Ending == ProcessResult::Exited)
    Result.Fields["exit_status"] = Ran->Process.Code;
  if (WithProfile) {
    Profile Counts = profileOf(*Ran);
    Result.Summary = renderProfile(Counts);
    Result.Fields["kernels"] = std::move(Counts.Kernels);
    Result.Fields["copies"] = std::move(Counts.Copies);
  }
  return Result;
}

} // namespace

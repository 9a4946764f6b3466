// gpuport verify: run a CUDA program and its HIP port, and compare them.

#include "Command.h"
#include "CompileFlags.h"
#include "HardwareFlags.h"
#include "Html/Page.h"
#include "LimitFlags.h"
#include "ProjectFlags.h"
#include "Report/Terminal.h"
#include "Support/Files.h"
#include "Support/Parallel.h"
#include "Support/StatusLine.h"
#include "Verify/Render.h"
#include "Verify/Request.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Threading.h"

using namespace gpuport;
using namespace llvm;

namespace {

Expected<Outcome> runVerify(ArrayRef<std::string> Arguments);

Command VerifyCommand("verify",
                      "Run a CUDA program and its HIP port, and compare them",
                      R"(
EXAMPLES:
  gpuport verify add.cu                      translate, then compare
  gpuport verify add.cu add.cpp -- 1000      with an argument for both
  gpuport verify --prove plain.cu tiled.cu   for all data, in either language
  gpuport verify cuda/ hip/ --target=rx7900  every program of two trees
  gpuport verify cuda/ hip/ --build=make     as each tree's own build makes them

Exit status: 0 equivalent; 1 different, or a fault; 2 bad usage; 3 cannot tell.
)",
                      runVerify);

cl::list<std::string> Inputs(
    cl::Positional, cl::sub(VerifyCommand),
    cl::desc(
        "CUDA-FILE [HIP-FILE] | CUDA-FOLDER [HIP-FOLDER]  [-- ARGUMENTS]"));
const std::string TargetHelp =
    "The HIP side's GPU; the first is the default: " +
    targetNames(Language::Hip);
cl::opt<std::string> TargetName("target", cl::sub(VerifyCommand),
                                cl::value_desc("gpu"), cl::desc(TargetHelp));
cl::list<std::string> RelativeTolerance(
    "tolerance", cl::sub(VerifyCommand), cl::value_desc("fraction"),
    cl::desc(
        "How far floats may differ, relative to their size (default: 1e-5)"));
cl::list<std::string> AbsoluteTolerance(
    "abs-tolerance", cl::sub(VerifyCommand), cl::value_desc("amount"),
    cl::desc("How far floats of any size may differ (default: 0)"));
cl::list<std::string> IgnoredLines("ignore-lines", cl::sub(VerifyCommand),
                                   cl::value_desc("regex"),
                                   cl::desc("Skip printed lines that match"));
cl::list<std::string> IgnoredFiles("ignore-file", cl::sub(VerifyCommand),
                                   cl::value_desc("pattern"),
                                   cl::desc("Skip written files of this name"));
cl::list<std::string>
    IgnoredBuffers("ignore-buffer", cl::sub(VerifyCommand),
                   cl::value_desc("name"),
                   cl::desc("Skip the buffer allocated to this pointer"));
cl::list<std::string> IgnoredFaults(
    "ignore-fault", cl::sub(VerifyCommand), cl::value_desc("check"),
    cl::desc("Compare past the original's faults of this run-time check"));
cl::opt<bool> Prove("prove", cl::sub(VerifyCommand),
                    cl::desc("Prove the results equal for all data, or look "
                             "for data on which they differ"));
cl::opt<std::string>
    Replay("replay", cl::sub(VerifyCommand), cl::value_desc("file"),
           cl::desc("Also compare on the data that --prove has saved"));
cl::opt<unsigned> RecordLimit(
    "record-limit", cl::sub(VerifyCommand), cl::value_desc("MiB"),
    cl::init(1024),
    cl::desc("The disk space for one run's buffers (default: 1024)"));
cl::opt<unsigned>
    Jobs("j", cl::sub(VerifyCommand), cl::Prefix, cl::value_desc("count"),
         cl::desc("Programs to verify at a time (default: one for each core)"));
cl::opt<std::string>
    HtmlFile("html", cl::sub(VerifyCommand), cl::value_desc("file"),
             cl::desc("Write a page with both sources, findings and pictures"));
CompileFlags Flags(VerifyCommand);
ProjectFlags Project(VerifyCommand);
LimitFlags Limiting(VerifyCommand);
HardwareFlags Hardware(VerifyCommand);

Expected<VerifyRequest> requestFromFlags(ArrayRef<std::string> Arguments) {
  if (Inputs.empty() || Inputs.size() > 2)
    return usageError("verify takes a CUDA file or folder, and then its HIP "
                      "port if there is one",
                      "give a program of several files as a folder");
  VerifyRequest Request = {Inputs[0], Inputs.size() == 2 ? Inputs[1] : ""};
  VerifyOptions &Options = Request.Options;
  Options.Build.Compile = Flags.options();
  Request.takeFolders();
  Request.Databases = Project.Databases;
  Request.Excludes = Project.Excludes;
  Options.Arguments = Arguments;
  const Target *&Gpu = Options.Build.Compile.Gpu;
  if (Error E = parseTarget(TargetName).moveInto(Gpu))
    return E;
  if (Gpu && Gpu->Lang != Language::Hip)
    return usageError("--target names the HIP side's GPU, and " + TargetName +
                          " runs CUDA",
                      "use one of " + targetNames(Language::Hip));
  return Request;
}

/// Adds what may also be given with --collect.
void addJudgingFlags(VerifyOptions &Options) {
  for (const cl::list<std::string> &Flag :
       {std::cref(RelativeTolerance), std::cref(AbsoluteTolerance),
        std::cref(IgnoredLines), std::cref(IgnoredFiles),
        std::cref(IgnoredBuffers), std::cref(IgnoredFaults)})
    for (const std::string &Value : Flag)
      Options.Rules.emplace_back(Flag.ArgStr, Value);
  Options.Prove = Prove;
  Options.Replay = Replay;
  Options.Limits = Limiting.limits();
  Options.Build.Profile = !HtmlFile.empty();
  Options.Build.Predicts = Prediction::Always;
  Options.RecordLimit = uint64_t{RecordLimit} << 20;
}

/// Returns the compilers' errors.
Expected<std::vector<Finding>> stageAll(const VerifyRequest &Request,
                                        const Pairing &Pairs,
                                        const Placement &Where,
                                        StageInUse &Staged) {
  const VerifyOptions &Options = Request.Options;
  if (Error E = Hardware.create({Where,
                                 Options.Arguments,
                                 Options.Input,
                                 {},
                                 Options.Limits.Seconds,
                                 Request.save(Pairs)},
                                Staged))
    return E;
  std::vector<std::vector<Finding>> Each(Pairs.Programs.size());
  if (Error E = forEachInParallel(Each.size(), Jobs, [&](size_t Index) {
        return stage(Pairs.Programs[Index], Options, *Staged.Jobs)
            .moveInto(Each[Index]);
      }))
    return E;
  if (Error E = Hardware.dispatch(*Staged.Jobs))
    return E;
  std::vector<Finding> Errors = Pairs.Unpaired;
  for (const std::vector<Finding> &Some : Each)
    append_range(Errors, Some);
  return Errors;
}

Expected<std::vector<Verification>> verifyAll(ArrayRef<ProgramPair> Programs,
                                              VerifyOptions Options,
                                              bool ShowProgress) {
  Options.Concurrent =
      Programs.size() < hardware_concurrency(Jobs).compute_thread_count();
  if (!ShowProgress)
    enableStatusLine();
  std::vector<Verification> Reports(Programs.size());
  std::mutex Lock;
  size_t Finished = 0;
  if (Error E =
          forEachInParallel(Programs.size(), Jobs, [&](size_t Index) -> Error {
            if (Error Problem =
                    verify(Programs[Index], Options).moveInto(Reports[Index]))
              return Problem;
            std::scoped_lock Guard(Lock);
            if (ShowProgress)
              errs() << formatv("[{0}/{1}] {2}: {3}\n", ++Finished,
                                Programs.size(), Programs[Index].Name,
                                verdictName(Reports[Index].Result));
            return Error::success();
          }))
    return E;
  return Reports;
}

/// A warning that both sides earn is about the program, and is shown once.
std::vector<Finding> findingsOf(const Verification &Report) {
  std::vector<Finding> All = Report.Cuda.Run.Findings;
  copy_if(Report.Hip.Run.Findings, std::back_inserter(All),
          [&](const Finding &F) {
            return F.Level == Severity::Error ||
                   none_of(Report.Cuda.Run.Findings, [&](const Finding &Other) {
                     return Other.Check == F.Check;
                   });
          });
  return All;
}

void printTree(ArrayRef<Verification> Reports, size_t Unpaired) {
  std::array<unsigned, 3> Counts = {};
  for (const Verification &Report : Reports) {
    ++Counts[unsigned(Report.Result)];
    if (Report.Result != Verdict::Equivalent) {
      printVerification(outs(), Report);
      outs() << '\n';
    }
  }
  printTable(outs(), Reports);
  outs() << formatv("{0}: {1} equivalent, {2} different, {3} inconclusive",
                    countOf(Reports.size(), "program"),
                    Counts[unsigned(Verdict::Equivalent)],
                    Counts[unsigned(Verdict::Different)],
                    Counts[unsigned(Verdict::Inconclusive)]);
  auto Earn = [&](ProofStatus Status) {
    return count_if(Reports, [&](const Verification &Report) {
      return Report.Proved && Report.Proved->status() == Status;
    });
  };
  if (Prove)
    outs() << formatv("; {0} proved, {1} tested, {2} refuted",
                      Earn(ProofStatus::Proved), Earn(ProofStatus::Tested),
                      Earn(ProofStatus::Refuted));
  outs() << (Unpaired ? "; " + countOf(Unpaired, "unpaired file") : "") << '\n';
}

Outcome conclude(ArrayRef<Verification> Reports, ArrayRef<Finding> Unpaired,
                 bool IsTree) {
  Outcome Result = {.Findings = Unpaired, .PrintFindings = false};
  Verdict Worst = Unpaired.empty() ? Verdict::Equivalent : Verdict::Different;
  ExitCode Status = Unpaired.empty() ? ExitCode::Fine : ExitCode::Problem;
  json::Array Programs;
  for (const Verification &Report : Reports) {
    Worst = std::max(Worst, Report.Result);
    if (Status != ExitCode::Problem && Report.Status != ExitCode::Fine)
      Status = Report.Status;
    append_range(Result.Findings, findingsOf(Report));
    Programs.push_back(reportFields(Report));
  }
  Result.setStatus(Status);
  Result.Fields = json::Object{{"verdict", verdictName(Worst)},
                               {"programs", std::move(Programs)}};
  printFindings(errs(), Result.Findings);
  if (IsTree)
    printTree(Reports, Unpaired.size());
  else
    printVerification(outs(), Reports.front());
  return Result;
}

Expected<Outcome> judge(VerifyRequest Request, const Pairing &Pairs,
                        const Stage *Staged) {
  Request.Options.Hardware = Staged;
  bool IsTree = sys::fs::is_directory(Request.Cuda);
  Expected<std::vector<Verification>> Reports =
      verifyAll(Pairs.Programs, Request.Options, IsTree);
  if (!Reports)
    return Reports.takeError();
  Outcome Result = conclude(*Reports, Pairs.Unpaired, IsTree);
  if (!HtmlFile.empty())
    if (Error E = writeVerifyPage(HtmlFile, *Reports, Pairs.Unpaired,
                                  Request.Options.Build.Compile))
      return E;
  return Result;
}

Expected<Outcome> collect(ArrayRef<std::string> Arguments) {
  if (!Inputs.empty() || !Arguments.empty() || !TargetName.empty())
    return usageError(
        "--collect takes the files, target and arguments from the stage",
        "leave them out");
  Expected<std::unique_ptr<Stage>> Staged = Stage::open(Hardware.CollectFolder);
  if (!Staged)
    return Staged.takeError();
  Pairing Pairs;
  Expected<VerifyRequest> Request =
      VerifyRequest::restore((*Staged)->settings(), Pairs);
  if (!Request)
    return Request.takeError();
  addJudgingFlags(Request->Options);
  return judge(std::move(*Request), Pairs, Staged->get());
}

/// A port whose own build fails differs from an original whose build works.
Outcome unbuilt(const RecordedBuild &Built, Language Side) {
  bool Differs = Side == Language::Hip && Built.Status == ExitCode::Problem;
  StringRef Name =
      verdictName(Differs ? Verdict::Different : Verdict::Inconclusive);
  Outcome Result{
      .Findings = Built.Findings,
      .Fields = json::Object{{"verdict", Name}, {"programs", json::Array()}}};
  outs() << Name << ": the " << languageName(Side) << " side's build fails\n";
  Result.setStatus(Built.Status);
  return Result;
}

Expected<Outcome> runVerify(ArrayRef<std::string> Arguments) {
  Expected<Placement> Where = Hardware.placement();
  if (!Where)
    return Where.takeError();
  if (Error E = checkPagePath(HtmlFile))
    return E;
  if ((Prove || !Replay.empty()) &&
      (Where->usesHardware() || !Hardware.CollectFolder.empty()))
    return usageError("--prove and --replay need both sides on the virtual GPU",
                      "leave out --cuda-on, --hip-on and --collect");
  if (!Hardware.CollectFolder.empty())
    return collect(Arguments);
  Expected<VerifyRequest> Request = requestFromFlags(Arguments);
  if (!Request)
    return Request.takeError();
  addJudgingFlags(Request->Options);
  if (!Hardware.StageFolder.empty() && !Project.BuildCommand.empty())
    return usageError("a stage cannot keep what --build records",
                      "give the flags with -p");
  const Target *HipGpu = Request->Options.Build.Compile.Gpu;
  std::array<ProjectSpec, 2> Specs;
  std::array<RecordedBuild, 2> Builds;
  for (Language Side : {Language::Cuda, Language::Hip}) {
    bool IsHip = Side == Language::Hip;
    ProjectSpec &Spec = Specs[IsHip] = Request->specOf(Side);
    Spec.Excludes.clear();
    if (Spec.Inputs.empty())
      continue;
    RecordedBuild &Built = Builds[IsHip];
    if (Error E =
            Project.addTo(Spec, IsHip && HipGpu ? *HipGpu : defaultTarget(Side))
                .moveInto(Built))
      return E;
    if (Built.Status != ExitCode::Fine)
      return unbuilt(Built, Side);
  }
  Expected<Pairing> Pairs = findPairs(Specs[0], Specs[1]);
  if (!Pairs)
    return Pairs.takeError();
  if (!Replay.empty() && Pairs->Programs.size() > 1)
    return usageError("--replay is for one program", "name its files");
  if (Error E = readStandardInput(Pairs->allFiles(), {})
                    .moveInto(Request->Options.Input))
    return E;

  StageInUse Staged;
  if (Where->usesHardware()) {
    Expected<std::vector<Finding>> Errors =
        stageAll(*Request, *Pairs, *Where, Staged);
    if (!Errors)
      return Errors.takeError();
    if (!Hardware.StageFolder.empty())
      return Outcome{.Status = !Errors->empty(),
                     .Findings = *Errors,
                     .Summary = Hardware.nextSteps()};
  }
  return judge(std::move(*Request), *Pairs, Staged.Jobs.get());
}

} // namespace

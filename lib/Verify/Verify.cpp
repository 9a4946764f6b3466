#include "Verify/Verify.h"

#include "Verify/Contender.h"
#include "llvm/Support/FormatVariadic.h"

#include <future>

using namespace llvm;

namespace gpuport {
namespace {

const Target &hipTarget(const VerifyOptions &Options) {
  const Target *Chosen = Options.Build.Compile.Gpu;
  return Chosen ? *Chosen : defaultTarget(Language::Hip);
}

/// ": " and the first error of \p Findings, if there is one.
std::string firstError(ArrayRef<Finding> Findings) {
  const auto *Found = find_if(
      Findings, [](const Finding &F) { return F.Level == Severity::Error; });
  return Found == Findings.end()
             ? ""
             : ": " + StringRef(Found->Message).split('\n').first.str();
}

bool isOnlyIn(const Comparison &Found,
              std::initializer_list<Difference::KindType> Kinds) {
  return all_of(Found.Differences, [&](const Difference &Each) {
    return is_contained(Kinds, Each.Kind);
  });
}

bool faulted(const Observation &Seen) {
  return Seen.Run.Verdict == RunVerdict::Fault;
}

/// The comparison of one pair, from building to the likely cause.
class Trial {
public:
  Trial(const ProgramPair &Pair, const VerifyOptions &Options, Contender Cuda,
        Contender Hip, Rules Allowed)
      : Pair(Pair), Options(Options), Cuda(std::move(Cuda)),
        Hip(std::move(Hip)), Allowed(std::move(Allowed)),
        Types(this->Cuda.Sources, this->Cuda.Build.Compile) {}

  Expected<Verification> run();

private:
  Error runBoth(function_ref<Error()> First,
                function_ref<Error()> Second) const;
  Error judge();
  bool judgeBuilds();
  bool judgeEndings();
  void excuseTimings();
  Error repeat();
  void findCause();
  bool agreesAt32Lanes();
  void doubt(const Twine &Why, ExitCode Status);

  const ProgramPair &Pair;
  const VerifyOptions &Options;
  Contender Cuda, Hip;
  Rules Allowed;
  Layouts Types;
  std::optional<Observation> Original, Port;
  Verification Report;
  /// Set when the original is no sound measure, so that no difference counts.
  std::optional<ExitCode> Undecidable;
};

Error Trial::runBoth(function_ref<Error()> First,
                     function_ref<Error()> Second) const {
  auto Other = std::async(
      Options.Concurrent ? std::launch::async : std::launch::deferred, Second);
  Error Problem = First();
  Error OtherProblem = Other.get();
  if (!Problem)
    return OtherProblem;
  consumeError(std::move(OtherProblem));
  return Problem;
}

void Trial::doubt(const Twine &Why, ExitCode Status) {
  Report.Found.Doubts.insert(Report.Found.Doubts.begin(), Why.str());
  Undecidable = Status;
}

/// Returns whether both sides ran.
bool Trial::judgeBuilds() {
  if (!Original)
    doubt("the CUDA side does not compile" + firstError(Cuda.Built.Findings),
          Cuda.Built.Status);
  else if (!Hip.Unported.empty())
    doubt("the translation is incomplete" + firstError(Hip.Unported),
          ExitCode::Problem);
  else if (!Port && Hip.Built.Status != ExitCode::Problem)
    doubt("gpuport cannot build the HIP side" + firstError(Hip.Built.Findings),
          ExitCode::CannotTell);
  else if (!Port)
    Report.Found.Differences.push_back(
        {Difference::Compile,
         "the HIP side does not compile" + firstError(Hip.Built.Findings)});
  return Original && Port;
}

/// Returns whether both sides ran to their end, and without a fault.
bool Trial::judgeEndings() {
  auto Stopped = [](const Observation &Seen) {
    return Seen.Run.Verdict == RunVerdict::Unsupported;
  };
  std::string InCuda = firstError(Original->Run.Findings),
              InHip = firstError(Port->Run.Findings);
  if (faulted(*Original))
    doubt((faulted(*Port) ? "both sides fault" : "the CUDA side faults") +
              InCuda,
          ExitCode::Problem);
  else if (Stopped(*Original))
    doubt("the CUDA side was stopped" + InCuda, ExitCode::CannotTell);
  else if (Stopped(*Port))
    doubt("the HIP side was stopped" + InHip, ExitCode::CannotTell);
  else if (faulted(*Port))
    Report.Found.Differences.push_back(
        {Difference::Fault, "only the HIP side faults" + InHip});
  else
    return true;
  return false;
}

/// A port that reads the clock more or less often prints other timings.
void Trial::excuseTimings() {
  if (!Cuda.isVirtual() ||
      !isOnlyIn(Report.Found, {Difference::Output, Difference::File}))
    return;
  std::optional<Observation> Retimed =
      expectedToOptional(Cuda.run({.UnevenClock = true}));
  // Were the clock a seed, every number would change with it.
  if (!Retimed || !isOnlyIn(compareRuns(*Original, *Retimed, Allowed, Types),
                            {Difference::Output, Difference::File}))
    return;
  Comparison Again = compareRuns(*Original, *Port, Allowed, Types, &*Retimed);
  if (!Again.Differences.empty())
    return;
  // What changes from run to run anyway is no timing.
  std::optional<Observation> Repeat = expectedToOptional(Cuda.run({}));
  if (!Repeat || !compareRuns(*Original, *Repeat, Allowed, Types).agrees())
    return;
  Report.Found = std::move(Again);
  Report.Found.Notes.emplace_back(
      "numbers that change with the pace of the clock were taken for timings");
}

/// Runs again: to see that the original agrees with itself, and to keep the
/// buffers from the first launch that left them unequal.
Error Trial::repeat() {
  if (!Cuda.isVirtual())
    return Error::success();
  std::optional<std::pair<uint64_t, uint64_t>> From;
  if (Hip.isVirtual())
    From = firstUnequalLaunches(*Original->Record, *Port->Record);
  std::optional<Observation> A, B;
  if (Error E = runBoth(
          [&] {
            return Cuda.run({.TraceFrom = From ? From->first : 0}).moveInto(A);
          },
          [&] {
            return From ? Hip.run({.TraceFrom = From->second}).moveInto(B)
                        : Error::success();
          }))
    return E;
  if (A->Run.Verdict == RunVerdict::Unsupported)
    return Error::success();
  if (!compareRuns(*Original, *A, Allowed, Types).Differences.empty())
    doubt("the CUDA side is unstable: two runs of it differ, as when it uses "
          "its process id, /dev/urandom or threads that race",
          ExitCode::CannotTell);
  else if (B)
    Report.First = firstDifferingLaunch(
        {*A->Record, *B->Record, Allowed.Floats, Types}, Allowed);
  return Error::success();
}

bool Trial::agreesAt32Lanes() {
  const Target *Narrow =
      find_if(allTargets(), [](const Target &Gpu) {
        return Gpu.Lang == Language::Hip && Gpu.WarpSize == 32;
      }).base();
  std::optional<Contender> Side =
      expectedToOptional(Contender::read(Pair, Options, *Narrow));
  if (!Side)
    return false;
  Side->Build.CompileForHardware = Side->Build.Profile = false;
  std::optional<Observation> Seen =
      expectedToOptional(Side->buildAndRun()).value_or(std::nullopt);
  return Seen && Seen->Run.Verdict == Original->Run.Verdict &&
         compareRuns(*Original, *Seen, Allowed, Types).agrees();
}

void Trial::findCause() {
  const std::vector<Difference> &All = Report.Found.Differences;
  auto Hinted =
      find_if(All, [](const Difference &Each) { return !Each.Hint.empty(); });
  auto TestsCudaArch = [](const SourceFile &File) {
    return StringRef(File.Text).contains("__CUDA_ARCH__");
  };
  if (Hip.isVirtual() && Hip.gpu().WarpSize > 32 && agreesAt32Lanes())
    Report.Cause = formatv("the difference goes away at 32 lanes, so the port "
                           "assumes warps of 32, and {0} has {1}",
                           Hip.gpu().Name, Hip.gpu().WarpSize);
  else if (Hinted != All.end())
    Report.Cause = Hinted->Hint;
  else if (Report.First && any_of(Hip.Sources, TestsCudaArch))
    Report.Cause =
        "the port tests __CUDA_ARCH__, which HIP does not define on AMD GPUs";
  else if (Cuda.isVirtual() && Hip.isVirtual() && !Report.First &&
           !Original->Record->Results.empty() &&
           isOnlyIn(Report.Found, {Difference::Output, Difference::File,
                                   Difference::ExitStatus}))
    Report.Cause = "the device results agree, so look at the host code";
}

Error Trial::judge() {
  if (!judgeBuilds() || Undecidable)
    return Error::success();
  if (judgeEndings()) {
    Report.Found = compareRuns(*Original, *Port, Allowed, Types);
    if (!Original->Record || !Port->Record)
      Report.Found.Notes.emplace_back(
          "on a real GPU, device buffers are not compared, accesses not "
          "checked and clocks not pinned");
    if (!Report.Found.Differences.empty())
      excuseTimings();
    if (!Report.Found.Differences.empty())
      if (Error E = repeat())
        return E;
  }
  if (!Undecidable && !Report.Found.Differences.empty())
    findCause();
  return Error::success();
}

SideReport describeSide(Contender &Side, std::optional<Observation> &Seen) {
  SideReport Report = {.Gpu = &Side.gpu(),
                       .Sources = std::move(Side.Sources),
                       .Run = {.Verdict = RunVerdict::Failed}};
  if (Seen) {
    Report.RanOn = Side.isVirtual() ? std::string("virtual ") + Side.gpu().Name
                                    : "real " + Seen->DeviceName;
    Report.Run = std::move(Seen->Run);
    if (Seen->Record)
      Report.Launches = Seen->Record->Launches.size();
  }
  // What is left unported explains the compiler's errors, and better.
  append_range(Report.Run.Findings,
               Side.Unported.empty() ? Side.Built.Findings : Side.Unported);
  return Report;
}

Expected<Verification> Trial::run() {
  if (Error E = runBoth([&] { return Cuda.buildAndRun().moveInto(Original); },
                        [&] { return Hip.buildAndRun().moveInto(Port); }))
    return E;
  if (Error E = judge())
    return E;
  if (Undecidable) {
    Report.Status = *Undecidable;
  } else if (!Report.Found.Differences.empty()) {
    Report.Result = Verdict::Different;
    Report.Status = ExitCode::Problem;
  } else if (Report.Found.Doubts.empty()) {
    Report.Result = Verdict::Equivalent;
    Report.Status = ExitCode::Fine;
  }
  Report.Name = Pair.Name;
  Report.Tolerance = Allowed.Floats.describe();
  Report.Ignored = Allowed.Ignored;
  Report.Cuda = describeSide(Cuda, Original);
  Report.Hip = describeSide(Hip, Port);
  // The port of a program that does not compile only repeats its errors.
  if (!Original && Pair.Hip.empty())
    Report.Hip.Run.Findings.clear();
  return std::move(Report);
}

} // namespace

StringRef verdictName(Verdict Value) {
  constexpr std::array<StringLiteral, 3> Names = {"equivalent", "inconclusive",
                                                  "different"};
  return Names[unsigned(Value)];
}

std::string Verification::reason() const {
  if (Result == Verdict::Different)
    return Found.Differences.front().Message;
  return Found.Doubts.empty() ? "" : Found.Doubts.front();
}

Expected<Verification> verify(const ProgramPair &Pair,
                              const VerifyOptions &Options) {
  Expected<Contender> Cuda =
      Contender::read(Pair, Options, defaultTarget(Language::Cuda));
  if (!Cuda)
    return Cuda.takeError();
  Expected<Contender> Hip = Contender::read(Pair, Options, hipTarget(Options));
  if (!Hip)
    return Hip.takeError();
  Expected<Rules> Allowed = Rules::read(Cuda->Sources, Options.Rules);
  if (!Allowed)
    return Allowed.takeError();
  return Trial(Pair, Options, std::move(*Cuda), std::move(*Hip),
               std::move(*Allowed))
      .run();
}

Expected<std::vector<Finding>>
stage(const ProgramPair &Pair, const VerifyOptions &Options, Stage &Folder) {
  std::vector<Finding> Errors;
  for (const Target *Gpu :
       {&defaultTarget(Language::Cuda), &hipTarget(Options)}) {
    if (Folder.settings().Where.isVirtual(Gpu->Lang))
      continue;
    Expected<Contender> Side = Contender::read(Pair, Options, *Gpu);
    if (!Side)
      return Side.takeError();
    if (Error E = Side->translateIfNeeded())
      return E;
    Expected<BuildResult> Built =
        Folder.add(Pair.Name, Side->Sources, Side->Build);
    if (!Built)
      return Built.takeError();
    append_range(Errors, Built->Findings);
  }
  return Errors;
}

} // namespace gpuport

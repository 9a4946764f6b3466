#include "Execute/Blame.h"

#include "Frontend/CompilerCommand.h"
#include "Support/Files.h"
#include "Support/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace gpuport {

namespace {

constexpr const char *GapHelp =
    "this is a gap of gpuport, and says nothing of the program";

/// Nothing if there is no nvcc to ask, or it fails for a reason of its own.
std::optional<bool> nvccAccepts(const SourceFile &File,
                                const CompileOptions &Options, const Sdk &Kit) {
  constexpr ProcessLimits Limits = {.Seconds = 600};
  ProcessRequest Request = {
      .Arguments = {findNvcc(Kit.Root), "-w", "-x", "cu", "--extended-lambda",
                    "--expt-relaxed-constexpr", "-allow-unsupported-compiler",
                    std::string("-arch=") +
                        defaultTarget(File.Lang).Architecture,
                    "-rdc=true", "-c", absolutePath(File.Path), "-o",
                    "/dev/null"},
      .Limits = Limits};
  std::vector<std::string> &Arguments = Request.Arguments;
  if (Arguments.front().empty())
    return std::nullopt;
  for (ArrayRef<std::string> Rest = Options.Flags; !Rest.empty();) {
    std::optional<CompilerOption> Flag = matchOption(Rest);
    Rest =
        Rest.drop_front(std::min<size_t>(Flag ? Flag->Words : 1, Rest.size()));
    if (Flag &&
        (is_contained({"-I", "-D", "-U", "-isystem", "-include"}, Flag->Name) ||
         (Flag->Name == "-std" && Flag->Value.starts_with("c++"))))
      append_values(Arguments, Flag->Name.str(), Flag->Value);
  }
  if (std::optional<std::string> Folder = courseHeadersFor(File, Options))
    Arguments.push_back("-I" + *Folder);
  std::optional<ProcessResult> Result = expectedToOptional(runProcess(Request));
  if (!Result || Result->Ending != ProcessResult::Exited)
    return std::nullopt;
  // Its front end, the host's compiler and ptxas all give an error its line.
  static const Regex AtALine(
      "[0-9][):;]+ *(fatal |catastrophic )?error|ptxas error");
  if (Result->succeeded() || AtALine.match(Result->Errors))
    return Result->succeeded();
  return std::nullopt;
}

bool isProgramsLinkError(StringRef Message) {
  // The runtime's or a vendor's own symbols are ours to provide.
  static const Regex Ours("symbol: __(gpuport|cu|hip)");
  static const Regex Theirs(
      "^(undefined|duplicate) .*symbol|^unable to find library|"
      "unknown (file type|directive|argument)");
  return Theirs.match(Message) && !Ours.match(Message);
}

} // namespace

BuildResult judgeCompileErrors(const SourceFile &File,
                               std::vector<Finding> Errors,
                               const CompileOptions &Options) {
  // HIP's compiler is Clang, so its errors are the program's.
  std::optional<Sdk> Kit = expectedToOptional(Options.sdk(File.Lang));
  static const Regex MaskedIntrinsic(
      "undeclared identifier "
      "'__(shfl[a-z_]*|ballot|any|all|match_a[a-z]+)_sync'");
  for (Finding &F : Errors)
    if (File.Lang == Language::Hip && MaskedIntrinsic.match(F.Message))
      F.Help =
          "before ROCm 7 this needs '#define HIP_ENABLE_WARP_SYNC_BUILTINS' "
          "above the first #include; its mask has 64 bits";
  if (File.Lang == Language::Hip || !Kit)
    return {ExitCode::Problem, std::move(Errors)};
  if (withDeviceLaunches({}, Errors.front()))
    return {ExitCode::CannotTell,
            {{"unsupported", Severity::Error, Errors.front().Where,
              "the virtual GPU does not model launches from device code",
              GapHelp}}};
  std::optional<bool> Accepted = nvccAccepts(File, Options, *Kit);
  bool IsInSdk = any_of(Kit->IncludeFolders, [&](const std::string &Folder) {
    return isWithin(Errors.front().Where.File, Folder);
  });
  if (!Accepted.value_or(IsInSdk))
    return {ExitCode::Problem, std::move(Errors)};
  Errors.push_back({"unsupported",
                    Severity::Error,
                    {File.Path},
                    std::string("gpuport cannot compile this file, ") +
                        (Accepted ? "although nvcc can"
                                  : "for an error inside CUDA's headers"),
                    GapHelp});
  return {ExitCode::CannotTell, std::move(Errors)};
}

Expected<BuildResult> judgeLoweringError(Error E, const SourceFile &File) {
  Failure Why = toFailure(std::move(E));
  if (Why.Code == ExitCode::Usage)
    return usageError(Why.Message, Why.Help);
  return BuildResult{
      Why.Code,
      {{Why.Code == ExitCode::Problem ? "compile-error" : "unsupported",
        Severity::Error,
        {File.Path},
        Why.Message,
        Why.Help}}};
}

BuildResult judgeLinkErrors(StringRef Output) {
  BuildResult Result = {ExitCode::Problem, {}};
  for (StringRef Line : split(Output, '\n')) {
    StringRef Message = Line.split("error: ").second;
    if (Message.empty() || Message.starts_with("linker command failed") ||
        Message.starts_with("too many errors"))
      continue;
    auto [Before, DeviceSymbol] = Message.split("__device_");
    Finding F = {"link-error", Severity::Error, {}, Message.str()};
    if (!DeviceSymbol.empty())
      F.Message = (Before + demangle(DeviceSymbol) + ", in device code").str();
    if (DeviceSymbol.consume_front("stub__"))
      F.Message = (Before + "the kernel " + DeviceSymbol).str();
    if (Message.starts_with("undefined"))
      F.Help =
          Message.contains('(')
              ? "define it with exactly these parameters, 'const' included, "
                "and name every source file and library of the program"
              : "name every source file and library of the program";
    if (!isProgramsLinkError(Message))
      Result.Status = ExitCode::CannotTell;
    Result.Findings.push_back(std::move(F));
  }
  if (Result.Findings.empty())
    return {ExitCode::CannotTell,
            {{"link-error",
              Severity::Error,
              {},
              ("linking failed: " + Output).str()}}};
  return Result;
}

} // namespace gpuport

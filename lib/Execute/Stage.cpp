#include "Execute/Stage.h"

#include "Report/Json.h"
#include "Support/Files.h"
#include "Support/Words.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Program.h"

#include <csignal>
#include <filesystem>

using namespace llvm;

namespace gpuport {
namespace {

constexpr int64_t StageVersion = 1;
constexpr StringLiteral ManifestName = "stage.json";
constexpr std::array<StringLiteral, 3> PlatformNames = {"virtual", "gpu",
                                                        "nvidia"};
/// What timeout(1) exits with.
constexpr int TimedOut = 124;

constexpr StringLiteral ScriptStart = R"sh(#!/bin/sh
# Runs the programs in this folder on this machine's GPU. Afterwards, give the
# folder, or its results/, back to gpuport's --collect.
set -u
cd "$(dirname "$0")" || exit 2
stage=$PWD
rm -rf results

# job LANGUAGE NAME ARGUMENT...
job() {
  side=$1 program=$1/programs/$2
  shift 2
  mkdir -p "results/$program" || exit 2
  if [ ! -e "results/$side/device" ] && [ ! -e "results/$side/no-device" ]; then
    "$side/probe" >"results/$side/device" 2>&1 ||
      mv "results/$side/device" "results/$side/no-device"
  fi
  if [ -e "results/$side/no-device" ]; then
    echo "$program: no device: $(cat "results/$side/no-device")"
    return
  fi
  cp -R data "results/$program/files" || exit 2
  (cd "results/$program/files" && exec timeout --foreground -k 5 "$seconds" "$stage/$program/program" "$@") \
    <input >"results/$program/output" 2>"results/$program/errors"
  status=$?
  echo "$status" >"results/$program/status"
  echo "$program: exit status $status"
}

)sh";

/// {0} is the header, {1} the API's prefix, {2} the type of the properties.
constexpr const char *ProbeSource = R"(#include <cstdio>
#include <{0}>
int main() {{
  {2} Gpu;
  int Count = 0;
  {1}Error_t Status = {1}GetDeviceCount(&Count);
  if (Status == {1}Success)
    Status = {1}GetDeviceProperties(&Gpu, 0);
  puts(Status == {1}Success ? Gpu.name : {1}GetErrorString(Status));
  return Status != {1}Success;
}
)";

std::string sideName(Language Lang) {
  return StringRef(languageName(Lang)).lower();
}

Error fileError(const Twine &Doing, std::error_code Problem) {
  return Problem ? usageError("cannot " + Doing + ": " + Problem.message())
                 : Error::success();
}

/// Removes only what a stage consists of.
Error clearFolder(StringRef Folder) {
  std::error_code Problem;
  if (sys::fs::exists(Folder) &&
      !sys::fs::exists(joinPath(Folder, ManifestName)) &&
      !(sys::fs::is_directory(Folder) &&
        std::filesystem::is_empty(Folder.str(), Problem)))
    return usageError("'" + Folder + "' exists, and is not a stage",
                      "name a new or empty folder");
  for (StringRef Part : {"cuda", "hip", "data", "results", "run.sh"})
    if (!Problem)
      std::filesystem::remove_all(joinPath(Folder, Part), Problem);
  if (!Problem)
    Problem = sys::fs::create_directories(joinPath(Folder, "data"));
  return fileError("prepare '" + Folder + "'", Problem);
}

bool readPlatform(StringRef Name, Platform &Result) {
  const auto *Found = find(PlatformNames, Name);
  Result = Platform(Found - PlatformNames.begin());
  return Found != PlatformNames.end();
}

RunResult judgeStatus(int Status) {
  constexpr int SignalBase = 128;
  RunResult Run = {.Verdict = Status == 0 ? RunVerdict::Ok : RunVerdict::Failed,
                   .Process = {.Code = Status}};
  if (Status == TimedOut) {
    Run.Verdict = RunVerdict::Unsupported;
    Run.Process.Ending = ProcessResult::TimeLimit;
    Run.Findings = {{"limit",
                     Severity::Error,
                     {},
                     "the program did not end in time",
                     "raise the limit with --timeout"}};
  } else if (is_contained({SIGILL, SIGABRT, SIGBUS, SIGFPE, SIGKILL, SIGSEGV},
                          Status - SignalBase)) {
    Run.Verdict = RunVerdict::Fault;
    Run.Process = {ProcessResult::Signalled, Status - SignalBase};
    Run.Findings = {
        {"crash",
         Severity::Error,
         {},
         formatv("the program crashed: {0}", strsignal(Run.Process.Code)),
         "run it on the virtual GPU to find the line"}};
  }
  return Run;
}

} // namespace

Stage::Stage(StringRef Folder, StageSettings Settings)
    : Folder(absolutePath(Folder)), Settings(std::move(Settings)) {}

Error Stage::copyData() const {
  namespace fs = std::filesystem;
  for (const std::string &Path : Settings.Data) {
    // A file outside the working folder keeps only its name.
    fs::path Name = fs::path(Path).lexically_normal();
    if (Name.is_absolute() || *Name.begin() == "..")
      Name =
          Name.has_filename() ? Name.filename() : Name.parent_path().filename();
    if (isWithin(Folder, absolutePath(Path)))
      return usageError("the data folder '" + Path + "' holds the stage itself",
                        "name the files in it instead");
    fs::path Copy = fs::path(Folder) / "data" / Name;
    std::error_code Problem;
    fs::create_directories(Copy.parent_path(), Problem);
    fs::copy(Path, Copy,
             fs::copy_options::recursive | fs::copy_options::overwrite_existing,
             Problem);
    if (Problem)
      return fileError("copy '" + Path + "'", Problem);
  }
  return writeFile(joinPath(Folder, "input"), Settings.Input);
}

Expected<std::unique_ptr<Stage>> Stage::create(StringRef Folder,
                                               StageSettings Settings) {
  std::unique_ptr<Stage> New(new Stage(Folder, std::move(Settings)));
  if (Error E = clearFolder(Folder))
    return E;
  // It marks the folder as ours, should the building be interrupted.
  if (Error E = writeFile(joinPath(Folder, ManifestName), "{}\n"))
    return E;
  if (Error E = New->copyData())
    return E;
  return New;
}

Error Stage::addProbe(BuildOptions Options) const {
  bool IsCuda = Options.Compile.Gpu->Lang == Language::Cuda;
  std::string Probe =
      joinPath(Folder, sideName(Options.Compile.Gpu->Lang) + "/probe");
  SourceFile File = {
      Probe + (IsCuda ? ".cu" : ".cpp"),
      IsCuda
          ? formatv(ProbeSource, "cuda_runtime.h", "cuda", "cudaDeviceProp")
                .str()
          : formatv(ProbeSource, "hip/hip_runtime.h", "hip", "hipDeviceProp_t")
                .str()};
  if (Error E = writeFile(File.Path, File.Text))
    return E;
  Options.Compile.Flags.clear();
  Expected<BuildResult> Built =
      buildForHardware(File, Options, Settings.Where, Probe);
  if (Built && Built->Status != ExitCode::Fine)
    return usageError(
        "the vendor's compiler cannot build even an empty program: " +
        Built->Findings.front().Message);
  return Built.takeError();
}

Expected<BuildResult> Stage::add(StringRef Name, ArrayRef<SourceFile> Files,
                                 const BuildOptions &Options) {
  Language Lang = Options.Compile.Gpu->Lang;
  size_t Index = 0;
  {
    std::scoped_lock Guard(Lock);
    if (none_of(Jobs, [&](const Job &Other) { return Other.Lang == Lang; }))
      if (Error E = addProbe(Options))
        return E;
    Index = Jobs.size();
    Jobs.push_back({Name.str(), Lang, "it was not built"});
  }
  std::string Home = joinPath(Folder, sideName(Lang) + "/programs/" + Name);
  if (Error E =
          fileError("create '" + Home + "'", sys::fs::create_directories(Home)))
    return E;
  Expected<BuildResult> Built = buildForHardware(Files, Options, Settings.Where,
                                                 joinPath(Home, "program"));
  std::scoped_lock Guard(Lock);
  if (Built)
    Jobs[Index].Complaint =
        Built->Findings.empty() ? "" : Built->Findings.front().Message;
  return Built;
}

std::string Stage::script() const {
  std::string Text = formatv("{0}seconds={1}\n", ScriptStart, Settings.Seconds);
  for (const Job &Each : Jobs) {
    if (!Each.Complaint.empty())
      continue;
    Text +=
        formatv("job {0} {1}", sideName(Each.Lang), quoteForShell(Each.Name));
    for (StringRef Argument : Settings.Arguments)
      Text += " " + quoteForShell(Argument);
    Text += '\n';
  }
  return Text;
}

Error Stage::seal() {
  sort(Jobs, [](const Job &A, const Job &B) {
    return std::tie(A.Name, A.Lang) < std::tie(B.Name, B.Lang);
  });
  std::string Script = joinPath(Folder, "run.sh");
  if (Error E = writeFile(Script, script()))
    return E;
  if (Error E = fileError("make '" + Script + "' executable",
                          sys::fs::setPermissions(
                              Script, sys::fs::owner_all | sys::fs::all_read |
                                          sys::fs::all_exe)))
    return E;
  json::Array Programs;
  for (const Job &Each : Jobs)
    Programs.push_back(json::Object{{"name", jsonText(Each.Name)},
                                    {"side", sideName(Each.Lang)},
                                    {"error", jsonText(Each.Complaint)}});
  json::Value Manifest =
      json::Object{{"version", StageVersion},
                   {"cuda_on", PlatformNames[unsigned(Settings.Where.Cuda)]},
                   {"hip_on", PlatformNames[unsigned(Settings.Where.Hip)]},
                   {"programs", std::move(Programs)},
                   {"request", json::Object(Settings.Request)}};
  return writeFile(joinPath(Folder, ManifestName),
                   formatv("{0:2}\n", Manifest).str());
}

Expected<std::unique_ptr<Stage>> Stage::open(StringRef Folder) {
  Expected<std::string> Text = readFile(joinPath(Folder, ManifestName));
  if (!Text)
    return usageError(toString(Text.takeError()),
                      "--collect takes a folder that --stage made");
  json::Value Manifest =
      expectedToOptional(json::parse(*Text)).value_or(nullptr);
  json::Object *Fields = Manifest.getAsObject();
  if (Fields &&
      Fields->getInteger("version").value_or(StageVersion) != StageVersion)
    return usageError("'" + Folder +
                          "' was staged by another version of gpuport",
                      "stage it again");
  StageSettings Settings;
  if (!Fields || !Fields->getArray("programs") ||
      !Fields->getObject("request") ||
      !readPlatform(Fields->getString("cuda_on").value_or(""),
                    Settings.Where.Cuda) ||
      !readPlatform(Fields->getString("hip_on").value_or(""),
                    Settings.Where.Hip))
    return usageError("the stage '" + Folder + "' is damaged or unfinished",
                      "stage it again");
  Settings.Request = std::move(*Fields->getObject("request"));
  if (Error E = readFile(joinPath(Folder, "input")).moveInto(Settings.Input))
    return E;
  std::unique_ptr<Stage> Found(new Stage(Folder, std::move(Settings)));
  for (const json::Value &Program : *Fields->getArray("programs"))
    if (const json::Object *Each = Program.getAsObject())
      Found->Jobs.push_back(
          {Each->getString("name").value_or("").str(),
           Each->getString("side") == "cuda" ? Language::Cuda : Language::Hip,
           Each->getString("error").value_or("").str()});
  return Found;
}

Error Stage::run(StringRef Launcher) const {
  ProcessRequest Request = {.Arguments = splitLikeShell(Launcher)};
  append_values(Request.Arguments, "/bin/sh", joinPath(Folder, "run.sh"));
  std::string &Program = Request.Arguments.front();
  ErrorOr<std::string> Path = sys::findProgramByName(Program);
  if (!Path)
    return usageError("cannot find the launcher '" + Program + "'");
  Program = *Path;
  Expected<ProcessResult> Result = runProcess(Request);
  if (Result && !Result->succeeded())
    return cannotTell(formatv("'{0}' failed with status {1}: {2}", Program,
                              Result->Code, StringRef(Result->Errors).trim()));
  return Result.takeError();
}

Expected<std::string> Stage::deviceName(Language Lang) const {
  std::string Results = joinPath(Folder, "results/" + sideName(Lang));
  if (auto Complaint =
          expectedToOptional(readFile(joinPath(Results, "no-device"))))
    return usageError(
        formatv("the {0} side was built, but found no {1} GPU to run on: {2}",
                languageName(Lang),
                Lang == Language::Hip && Settings.Where.Hip == Platform::Gpu
                    ? "AMD"
                    : "NVIDIA",
                StringRef(*Complaint).trim()),
        "run it where there is one, with --launcher or --stage; or leave out "
        "--" +
            sideName(Lang) + "-on to use the virtual GPU");
  if (auto Name = expectedToOptional(readFile(joinPath(Results, "device"))))
    return StringRef(*Name).trim().str();
  return usageError(
      "the stage '" + Folder + "' has no results",
      "run its run.sh on the machine with the GPU, and bring back results/");
}

Expected<HardwareRun> Stage::collect(StringRef Name, Language Lang) const {
  auto Found = find_if(Jobs, [&](const Job &Each) {
    return Each.Name == Name && Each.Lang == Lang;
  });
  if (Found == Jobs.end())
    return usageError("the stage holds no " + Twine(languageName(Lang)) +
                          " program '" + Name + "'",
                      "stage it again");
  HardwareRun Result;
  if (!Found->Complaint.empty()) {
    Result.Build = {ExitCode::Problem,
                    {{"compile-error", Severity::Error, {}, Found->Complaint}}};
    return Result;
  }
  if (Error E = deviceName(Lang).moveInto(Result.DeviceName))
    return E;
  std::string Home =
      joinPath(Folder, "results/" + sideName(Lang) + "/programs/" + Name);
  auto Read = [&](StringRef File) {
    return expectedToOptional(readFile(joinPath(Home, File)));
  };
  std::optional<std::string> Output = Read("output"), Errors = Read("errors");
  int Status = 0;
  if (!Output || !Errors ||
      !to_integer(StringRef(Read("status").value_or("")).trim(), Status))
    return cannotTell("the run of '" + Name +
                          "' did not finish, or did not come back whole",
                      "run the stage's run.sh again");
  Result.Run = judgeStatus(Status);
  Result.Run.Process.Output = std::move(*Output);
  Result.Run.Process.Errors = std::move(*Errors);
  Result.Files = filesBelow(joinPath(Home, "files"));
  std::erase_if(Result.Files, [&](const auto &File) {
    auto Given = sys::fs::md5_contents(joinPath(Folder, "data/" + File.first));
    auto Now = Given ? sys::fs::md5_contents(File.second) : Given;
    return Given && Now && *Given == *Now;
  });
  return Result;
}

} // namespace gpuport

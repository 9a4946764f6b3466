#include "Execute/HardwareCheck.h"

#include "Support/Files.h"
#include "Support/Paths.h"
#include "Support/Process.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace gpuport {
namespace {

constexpr ProcessLimits CompilerLimits = {.Seconds = 600};

/// The first line of a tool's output that speaks of an error.
std::string firstError(StringRef Output) {
  for (StringRef Line : split(Output, '\n'))
    if (size_t At = Line.find_insensitive("error"); At != StringRef::npos)
      return Line.substr(At).split(':').second.trim().str();
  return Output.split('\n').first.str();
}

Finding gap(const SourceFile &File, const Twine &Why) {
  return {"unsupported",
          Severity::Error,
          {File.Path},
          ("gpuport cannot compile this file, " + Why).str(),
          "this is a gap of gpuport, and says nothing of the program"};
}

/// Nothing if there is no nvcc to ask.
std::optional<bool> nvccAccepts(const SourceFile &File,
                                const BuildOptions &Options, const Sdk &Kit) {
  ProcessRequest Request = {
      .Arguments = {joinPath(Kit.Root, "bin/nvcc"), "-w", "-x", "cu",
                    "--extended-lambda", "--expt-relaxed-constexpr",
                    std::string("-arch=") + Options.Compile.Gpu->Architecture,
                    "-rdc=true", "-c", absolutePath(File.Path), "-o",
                    "/dev/null"},
      .Limits = CompilerLimits};
  if (!sys::fs::can_execute(Request.Arguments.front()))
    return std::nullopt;
  for (StringRef Flag : Options.Compile.Flags)
    if (Flag.size() > 2 && (Flag.starts_with("-I") || Flag.starts_with("-D") ||
                            Flag.starts_with("-std=c++")))
      Request.Arguments.push_back(Flag.str());
  std::optional<ProcessResult> Result = expectedToOptional(runProcess(Request));
  return Result ? std::optional(Result->succeeded()) : std::nullopt;
}

} // namespace

Expected<BuildResult> compileForHardware(const Module &Device,
                                         const Target &Gpu, const Sdk &Kit) {
  Expected<TemporaryFolder> Folder = TemporaryFolder::create();
  if (!Folder)
    return Folder.takeError();
  std::unique_ptr<Module> Copy = CloneModule(Device);
  StripDebugInfo(*Copy);
  std::string Bitcode;
  raw_string_ostream OS(Bitcode);
  WriteBitcodeToFile(*Copy, OS);
  if (Error E = writeFile(Folder->file("device.bc"), Bitcode))
    return E;

  bool IsCuda = Gpu.Lang == Language::Cuda;
  std::vector<std::vector<std::string>> Steps = {
      {llvmToolPath("clang"), "-cc1", "-triple", Device.getTargetTriple().str(),
       "-target-cpu", Gpu.Architecture, "-O2", "-w",
       IsCuda ? "-S" : "-emit-obj", "device.bc", "-o",
       IsCuda ? "device.ptx" : "device.o"}};
  if (IsCuda) {
    // The first version that knows every instruction of this architecture.
    append_values(Steps.front(), "-target-feature", "+ptx80");
    if (std::string Assembler = joinPath(Kit.Root, "bin/ptxas");
        sys::fs::can_execute(Assembler))
      Steps.push_back({Assembler, "-c", "-O0", "-w", "--gpu-name",
                       Gpu.Architecture, "device.ptx", "-o", "device.o"});
  }
  for (std::vector<std::string> &Step : Steps) {
    Expected<ProcessResult> Result =
        runProcess({.Arguments = std::move(Step),
                    .WorkingFolder = Folder->path(),
                    .Limits = CompilerLimits});
    if (!Result)
      return Result.takeError();
    if (Result->succeeded())
      continue;
    // For AMD this is the vendor's own back end. For NVIDIA it only stands in.
    bool IsFinal = !IsCuda && Result->Ending == ProcessResult::Exited;
    return BuildResult{
        IsFinal ? ExitCode::Problem : ExitCode::CannotTell,
        {{IsFinal ? "compile-error" : "unsupported",
          Severity::Error,
          {Device.getSourceFileName()},
          std::string("the device code does not compile for ") +
              Gpu.Architecture + ": " + firstError(Result->Errors)}}};
  }
  return BuildResult();
}

BuildResult judgeCompileErrors(const SourceFile &File,
                               std::vector<Finding> Errors,
                               const BuildOptions &Options, const Sdk &Kit) {
  // HIP's compiler is Clang, so its errors are the program's.
  if (File.Lang == Language::Hip)
    return {ExitCode::Problem, std::move(Errors)};
  std::optional<bool> Accepted = nvccAccepts(File, Options, Kit);
  bool IsInSdk = any_of(Kit.IncludeFolders, [&](const std::string &Folder) {
    return StringRef(Errors.front().Where.File).starts_with(Folder);
  });
  if (!Accepted.value_or(IsInSdk))
    return {ExitCode::Problem, std::move(Errors)};
  Errors.push_back(gap(File, Accepted ? "although nvcc can"
                                      : "for an error inside CUDA's headers"));
  return {ExitCode::CannotTell, std::move(Errors)};
}

} // namespace gpuport

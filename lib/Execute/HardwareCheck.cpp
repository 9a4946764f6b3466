#include "Execute/HardwareCheck.h"

#include "Execute/Emit.h"
#include "Support/Files.h"
#include "Support/Paths.h"
#include "Support/Process.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"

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

} // namespace

Expected<BuildResult> compileForHardware(Module &Device, const Target &Gpu,
                                         const Sdk &Kit) {
  Expected<TemporaryFolder> Folder = TemporaryFolder::create();
  if (!Folder)
    return Folder.takeError();
  StripDebugInfo(Device);
  if (Error E = writeFile(Folder->file("device.bc"), toBitcode(Device)))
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
  } else {
    Steps.front().push_back("-disable-llvm-passes");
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
    bool IsFinal =
        !IsCuda && Result->Ending == ProcessResult::Exited && Result->Code == 1;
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

} // namespace gpuport

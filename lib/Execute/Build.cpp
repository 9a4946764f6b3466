#include "Execute/Build.h"

#include "Execute/Adapter.h"
#include "Execute/Emit.h"
#include "Execute/HardwareCheck.h"
#include "Frontend/Dialect.h"
#include "Lowering/Lowering.h"
#include "Support/Files.h"
#include "Support/Paths.h"
#include "Support/Process.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace gpuport {
namespace {

Expected<Sdk> sdkFor(const BuildOptions &Options) {
  const CompileOptions &How = Options.Compile;
  Language Lang = How.Gpu->Lang;
  return findSdk(Lang, Lang == Language::Cuda ? How.CudaPath : How.RocmPath);
}

LoweringOptions loweringOptions(const BuildOptions &Options, const Sdk &Kit) {
  LoweringOptions How = {
      .Gpu = Options.Compile.Gpu,
      .Check = Options.Check || Options.Profile,
      .Profile = Options.Profile,
      .CountWork = Options.CountWork,
      .DebugInfo = Options.DebugInfo,
      .Relocatable = Options.RelocatableDeviceCode,
      .GeneralPathOnly = sys::Process::GetEnv("GPUPORT_NO_LOOPS").has_value(),
      .LibraryFolders = Kit.IncludeFolders};
  append_values(How.LibraryFolders, "/usr/include", "/usr/lib",
                "/usr/local/include", BuiltinFolder.str(),
                resourcePath("include"), llvmToolPath("../lib"));
  for (std::string &Folder : How.LibraryFolders) {
    SmallString<256> Plain(Folder);
    sys::path::remove_dots(Plain, /*remove_dot_dot=*/true);
    Folder = Plain.str();
  }
  return How;
}

/// Code that the GPU could not hold is a finding; other errors are errors.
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
    if (Message.empty() || Message.starts_with("linker command failed"))
      continue;
    auto [Before, DeviceSymbol] = Message.split("__device_");
    Finding F = {"link-error", Severity::Error, {}, Message.str()};
    if (!DeviceSymbol.empty())
      F.Message = (Before + demangle(DeviceSymbol) + ", in device code").str();
    if (Message.starts_with("undefined"))
      F.Help = "name every source file and library of the program";
    // The runtime's or a vendor's own symbols are ours to provide.
    if (Message.contains("symbol: __gpuport") ||
        Message.contains("symbol: __cu") || Message.contains("symbol: __hip"))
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

} // namespace

Expected<BuildResult> compileObject(const SourceFile &Original,
                                    const BuildOptions &Options,
                                    StringRef ObjectPath) {
  SourceFile File = Original;
  File.Lang = Options.Compile.Gpu->Lang;
  Expected<Sdk> Kit = sdkFor(Options);
  if (!Kit)
    return Kit.takeError();

  LLVMContext Context;
  std::unique_ptr<Module> Host, Device;
  std::vector<Finding> Errors;
  if (Error E =
          emitIr(File, Side::Host, Options, Context, Errors).moveInto(Host))
    return E;
  if (Host && !File.isHostOnly())
    if (Error E = emitIr(File, Side::Device, Options, Context, Errors)
                      .moveInto(Device))
      return E;
  if (!Errors.empty())
    return judgeCompileErrors(File, std::move(Errors), Options, *Kit);

  if (Options.CompileForHardware && Device) {
    Expected<BuildResult> Real =
        compileForHardware(*Device, *Options.Compile.Gpu, *Kit);
    if (!Real || Real->Status != ExitCode::Fine)
      return Real;
  }
  Expected<std::string> Object = lowerToObject(
      std::move(Host), std::move(Device), loweringOptions(Options, *Kit));
  if (!Object)
    return judgeLoweringError(Object.takeError(), File);
  if (Error E = writeFile(ObjectPath, *Object))
    return E;
  return BuildResult();
}

Expected<BuildResult> linkProgram(ArrayRef<std::string> Objects,
                                  const BuildOptions &Options,
                                  StringRef ExecutablePath) {
  Expected<Sdk> Kit = sdkFor(Options);
  if (!Kit)
    return Kit.takeError();
  Expected<std::vector<std::string>> Adapter = adapterObjects(*Kit);
  if (!Adapter)
    return Adapter.takeError();

  // lld writes its output in one step.
  ProcessRequest Link = {.Arguments = {llvmToolPath("clang++"), "-fuse-ld=lld",
                                       "-pthread", "-o", ExecutablePath.str()}};
  append_range(Link.Arguments, Objects);
  append_range(Link.Arguments, *Adapter);
  append_values(Link.Arguments, resourcePath("libgpuport-runtime.so"),
                "-Xlinker", "-rpath", "-Xlinker", resourcePath(""));
  append_range(Link.Arguments, Options.LinkFlags);
  Expected<ProcessResult> Result = runProcess(Link);
  if (!Result)
    return Result.takeError();
  return Result->succeeded() ? BuildResult() : judgeLinkErrors(Result->Errors);
}

Expected<BuildResult> buildProgram(ArrayRef<SourceFile> Files,
                                   const BuildOptions &Options,
                                   StringRef ExecutablePath) {
  Expected<TemporaryFolder> Folder = TemporaryFolder::create();
  if (!Folder)
    return Folder.takeError();
  BuildOptions Together = Options;
  Together.RelocatableDeviceCode |= Files.size() > 1;
  std::vector<std::string> Objects;
  for (const SourceFile &File : Files) {
    Objects.push_back(Folder->file(Twine(Objects.size()) + "-" +
                                   sys::path::stem(File.Path) + ".o"));
    Expected<BuildResult> Result =
        compileObject(File, Together, Objects.back());
    if (!Result || Result->Status != ExitCode::Fine)
      return Result;
  }
  return linkProgram(Objects, Together, ExecutablePath);
}

} // namespace gpuport

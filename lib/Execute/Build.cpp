#include "Execute/Build.h"

#include "Execute/Adapter.h"
#include "Execute/Blame.h"
#include "Execute/Emit.h"
#include "Execute/HardwareCheck.h"
#include "Frontend/Dialect.h"
#include "Lowering/Lowering.h"
#include "Support/Files.h"
#include "Support/Paths.h"
#include "Support/Process.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace gpuport {
namespace {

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

} // namespace

Expected<BuildResult> compileObject(const SourceFile &Original,
                                    const BuildOptions &Options,
                                    StringRef ObjectPath) {
  SourceFile File = Original;
  File.Lang = Options.Compile.Gpu->Lang;
  Expected<Sdk> Kit = Options.Compile.sdk(Options.Compile.Gpu->Lang);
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
    return judgeCompileErrors(File, std::move(Errors), Options.Compile);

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
  Expected<Sdk> Kit = Options.Compile.sdk(Options.Compile.Gpu->Lang);
  if (!Kit)
    return Kit.takeError();
  Expected<TemporaryFolder> Scratch = TemporaryFolder::create();
  if (!Scratch)
    return Scratch.takeError();
  Expected<std::string> Adapter = adapterObject(*Kit, *Scratch);
  if (!Adapter)
    return Adapter.takeError();

  // lld writes its output in one step.
  ProcessRequest Link = {.Arguments = {llvmToolPath("clang++"), "-fuse-ld=lld",
                                       "-pthread", "-o", ExecutablePath.str()}};
  append_range(Link.Arguments, Objects);
  append_range(Link.Arguments, sanitizerFlags());
  append_values(Link.Arguments, *Adapter, resourcePath("libgpuport-runtime.so"),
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
  return confirmLink(linkProgram(Objects, Together, ExecutablePath), Files,
                     Together);
}

} // namespace gpuport

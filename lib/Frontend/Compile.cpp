#include "Frontend/Compile.h"

#include "Frontend/Sdk.h"
#include "Support/Error.h"
#include "Support/Paths.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;
using namespace llvm;

namespace gpuport {
namespace {

class ErrorCollector : public DiagnosticConsumer {
public:
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    DiagnosticConsumer::HandleDiagnostic(Level, Info);
    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    Location Where;
    if (Info.hasSourceManager())
      Where = locationOf(Info.getLocation(), Info.getSourceManager());
    if (Level >= DiagnosticsEngine::Error)
      Errors.push_back(
          {"compile-error", Severity::Error, Where, Message.str().str()});
    else if (Level == DiagnosticsEngine::Note && !Errors.empty())
      Errors.back().Related.push_back({Where, Message.str().str()});
  }

  std::vector<Finding> Errors;
};

std::vector<std::string> driverArguments(const Sdk &Kit, const Target &Gpu,
                                         Side Half) {
  std::vector<std::string> Args = {
      llvmToolPath("clang++"),
      "-c",
      "-w",
      "-std=gnu++17",
      "-fno-caret-diagnostics",
      std::string("--offload-arch=") + Gpu.Architecture,
      Half == Side::Host ? "--offload-host-only" : "--offload-device-only"};
  if (Kit.Lang == Language::Cuda)
    append_values(Args, "-xcuda", "--cuda-path=" + Kit.Root);
  else
    append_values(Args, "-xhip", "--rocm-path=" + Kit.Root,
                  "--rocm-device-lib-path=" + Kit.DeviceLibraries,
                  "-D__AMDGCN_WAVEFRONT_SIZE=" + std::to_string(Gpu.WarpSize));
  for (const std::string &Folder : Kit.IncludeFolders)
    append_values(Args, "-idirafter", Folder);
  return Args;
}

} // namespace

Location locationOf(SourceLocation Loc, const SourceManager &Sources) {
  PresumedLoc Place = Sources.getPresumedLoc(Sources.getFileLoc(Loc),
                                             /*UseLineDirectives=*/false);
  if (Place.isInvalid())
    return {};
  return {Place.getFilename(), Place.getLine(), Place.getColumn()};
}

Expected<Diagnostics> compile(const SourceFile &File, Side Half,
                              const CompileOptions &Options,
                              FrontendAction &Action) {
  Expected<Sdk> Kit =
      findSdk(File.Lang, File.Lang == Language::Cuda ? Options.CudaPath
                                                     : Options.RocmPath);
  if (!Kit)
    return Kit.takeError();
  std::vector<std::string> Args = driverArguments(
      *Kit, Options.Gpu ? *Options.Gpu : defaultTarget(File.Lang), Half);
  append_range(Args, Options.Flags);
  Args.push_back(File.Path);
  auto Argv = to_vector(map_range(Args, std::mem_fn(&std::string::c_str)));

  ErrorCollector Collector;
  DiagnosticOptions DriverDiagnostics;
  CreateInvocationOptions How;
  How.Diags = CompilerInstance::createDiagnostics(
      *vfs::getRealFileSystem(), DriverDiagnostics, &Collector, false);
  std::shared_ptr<CompilerInvocation> Invocation = createInvocation(Argv, How);
  if (!Collector.Errors.empty())
    return usageError(Collector.Errors.front().Message);
  if (!Invocation)
    return usageError("Clang cannot compile with these flags");
  Invocation->getPreprocessorOpts().addRemappedFile(
      File.Path,
      MemoryBuffer::getMemBufferCopy(File.Text, File.Path).release());

  CompilerInstance Compiler(Invocation);
  Compiler.createVirtualFileSystem();
  Compiler.createDiagnostics(&Collector, /*ShouldOwnClient=*/false);
  Compiler.ExecuteAction(Action);
  return Diagnostics{std::move(Collector.Errors)};
}

} // namespace gpuport

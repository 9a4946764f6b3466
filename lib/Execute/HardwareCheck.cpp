#include "Execute/HardwareCheck.h"

#include "Execute/Emit.h"
#include "Support/Files.h"
#include "Support/Paths.h"
#include "Support/Process.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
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

/// The first version that knows every instruction of this architecture.
constexpr const char *PtxVersion = "+ptx80";

std::vector<std::string> backEndCommand(const Module &Device,
                                        const Target &Gpu) {
  std::vector<std::string> Command = {llvmToolPath("clang"),
                                      "-cc1",
                                      "-triple",
                                      Device.getTargetTriple().str(),
                                      "-target-cpu",
                                      Gpu.Architecture,
                                      "-O2",
                                      "-w",
                                      "device.bc"};
  if (Gpu.Lang == Language::Cuda)
    append_values(Command, "-target-feature", PtxVersion);
  return Command;
}

/// An assembler takes only whole programs, so what another file or the driver
/// would define is defined as nothing.
void defineEverything(Module &Device) {
  for (GlobalVariable &G : Device.globals())
    if (G.isDeclaration() && G.getValueType()->isSized() &&
        !G.getValueType()->isEmptyTy())
      G.setInitializer(UndefValue::get(G.getValueType()));
  for (Function &F : Device) {
    if (!F.isDeclaration() || F.isIntrinsic())
      continue;
    F.setLinkage(GlobalValue::InternalLinkage);
    IRBuilder<> B(BasicBlock::Create(F.getContext(), "", &F));
    Type *Result = F.getReturnType();
    B.CreateRet(Result->isVoidTy() ? nullptr : Constant::getNullValue(Result));
  }
}

/// In \p Text, each kernel's name is followed by its count.
StringMap<unsigned> readCounts(StringRef Text, StringRef BeforeName,
                               StringRef BeforeCount) {
  StringMap<unsigned> Counts;
  for (StringRef Part : drop_begin(split(Text, BeforeName))) {
    StringRef Count = Part.split(BeforeCount).second.ltrim();
    Count.consumeInteger(10, Counts[Part.ltrim().take_until([](char C) {
                           return C == '\'' || C == '\n';
                         })]);
  }
  return Counts;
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
  std::vector<std::vector<std::string>> Steps = {backEndCommand(Device, Gpu)};
  append_values(Steps.front(), IsCuda ? "-S" : "-emit-obj", "-o",
                IsCuda ? "device.ptx" : "device.o");
  if (IsCuda) {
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

Expected<StringMap<unsigned>> countRegisters(Module &Device, const Target &Gpu,
                                             const Sdk &Kit) {
  bool IsCuda = Gpu.Lang == Language::Cuda;
  std::string Assembler = joinPath(Kit.Root, "bin/ptxas");
  if (IsCuda && !sys::fs::can_execute(Assembler))
    return StringMap<unsigned>();
  Expected<TemporaryFolder> Folder = TemporaryFolder::create();
  if (!Folder)
    return Folder.takeError();
  StripDebugInfo(Device);
  defineEverything(Device);
  if (Error E = writeFile(Folder->file("device.bc"), toBitcode(Device)))
    return E;
  auto Run = [&](std::vector<std::string> Arguments) {
    return runProcess({.Arguments = std::move(Arguments),
                       .WorkingFolder = Folder->path(),
                       .Limits = CompilerLimits});
  };
  std::vector<std::string> BackEnd = backEndCommand(Device, Gpu);
  append_values(BackEnd, "-disable-llvm-passes", "-S", "-o",
                IsCuda ? "device.ptx" : "-");
  Expected<ProcessResult> Result = Run(std::move(BackEnd));
  if (IsCuda && Result && Result->succeeded())
    Result = Run({Assembler, "-v", "-w", "--gpu-name", Gpu.Architecture,
                  "device.ptx", "-o", "device.o"});
  if (!Result)
    return Result.takeError();
  return IsCuda ? readCounts(Result->Errors, "entry function '", ": Used ")
                : readCounts(Result->Output, ".amdhsa_kernel ",
                             ".amdhsa_next_free_vgpr ");
}

} // namespace gpuport

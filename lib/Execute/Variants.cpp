#include "Execute/Variants.h"

#include "Execute/Blame.h"
#include "Execute/Emit.h"
#include "Execute/KeptCode.h"
#include "Lowering/Variants/AmdOptimizer.h"
#include "Lowering/Variants/NvidiaMaths.h"
#include "Lowering/Variants/Seeds.h"
#include "Support/Files.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace gpuport {
namespace {

bool changes(BuildVariant Variant, const KeptFile &File) {
  switch (Variant) {
  case BuildVariant::Optimized:
    return File.Source.Lang == Language::Hip && File.HasKernelCode;
  case BuildVariant::OriginalMaths:
    return File.Source.Lang == Language::Hip && File.UsesVendorMaths;
  case BuildVariant::Reseeded:
    return File.SeedsGenerator;
  case BuildVariant::Traced:
  case BuildVariant::TracedWithOriginalMaths:
    return !File.Device.empty();
  }
  llvm_unreachable("unknown variant");
}

/// Changes \p Device, and \p How it is to be lowered.
Error apply(BuildVariant Variant, Module &Device, const KeptFile &File,
            const CompileOptions &Compile, LoweringOptions &How) {
  switch (Variant) {
  case BuildVariant::Optimized:
    How.IsOptimized = true;
    return File.Optimized.empty()
               ? optimizeForAmd(Device, *How.Gpu, How.Relocatable)
               : Error::success();
  case BuildVariant::Traced:
    How.Trace = true;
    return Error::success();
  case BuildVariant::TracedWithOriginalMaths:
    How.Trace = true;
    [[fallthrough]];
  case BuildVariant::OriginalMaths: {
    Expected<Sdk> Cuda = Compile.sdk(Language::Cuda);
    if (!Cuda)
      return Cuda.takeError();
    How.FloatModel = &defaultTarget(Language::Cuda);
    return useNvidiaMaths(Device, How.LibraryFolders, Cuda->DeviceLibraries,
                          *How.FloatModel, /*KeepsOwnIfFar=*/!How.Trace);
  }
  case BuildVariant::Reseeded:
    changeSeeds(Device, How.LibraryFolders);
    return Error::success();
  }
  llvm_unreachable("unknown variant");
}

Expected<std::string> deviceObject(const KeptCode &Code, unsigned Unit,
                                   BuildVariant Variant) {
  const KeptFile &File = Code.Files[Unit];
  LoweringOptions How = Code.Lowering;
  How.Sketches = &File.Sketched;
  How.Profile = How.Coverage = false;
  LLVMContext Context;
  std::unique_ptr<Module> Device;
  if (!File.Device.empty()) {
    bool IsReady =
        Variant == BuildVariant::Optimized && !File.Optimized.empty();
    Device = fromBitcode(IsReady ? File.Optimized : File.Device, Context);
  }
  if (changes(Variant, File))
    if (Error E = apply(Variant, *Device, File, Code.Options.Compile, How))
      return E;
  return lowerDeviceToObject(std::move(Device), Context, How, Unit);
}

} // namespace

bool variantApplies(const KeptCode &Code, BuildVariant Variant) {
  return any_of(Code.Files,
                [&](const KeptFile &File) { return changes(Variant, File); });
}

Expected<BuildResult> buildVariant(const KeptCode &Code, BuildVariant Variant,
                                   StringRef ExecutablePath) {
  Expected<TemporaryFolder> Folder = TemporaryFolder::create();
  if (!Folder)
    return Folder.takeError();
  // The plain build has succeeded, so no failure here is the program's.
  auto AsOurs = [](Expected<BuildResult> Result) {
    if (Result && Result->Status != ExitCode::Fine)
      Result->Status = ExitCode::CannotTell;
    return Result;
  };
  std::vector<std::string> Objects;
  for (auto [Unit, File] : enumerate(Code.Files)) {
    Expected<std::string> Device = deviceObject(Code, Unit, Variant);
    if (!Device)
      return AsOurs(judgeLoweringError(Device.takeError(), File.Source));
    for (StringRef Bytes : {StringRef(File.HostObject), StringRef(*Device)}) {
      Objects.push_back(Folder->file(Twine(Objects.size()) + ".o"));
      if (Error E = writeFile(Objects.back(), Bytes))
        return E;
    }
  }
  return AsOurs(linkProgram(Objects, Code.Options, ExecutablePath));
}

} // namespace gpuport

#include "Lowering/Lowering.h"

#include "Lowering/Counters/Work.h"
#include "Lowering/Host/HostChecks.h"
#include "Lowering/Host/HostCode.h"
#include "Lowering/Host/HostCopies.h"
#include "Lowering/Passes.h"
#include "Support/Error.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Linker/Linker.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace gpuport {
namespace {

Expected<std::vector<Variable>>
lowerDevice(Module &M, const LoweringOptions &Options, Optimizer &Opt) {
  DeviceCode Code(M, Options, Opt);
  if (Error E = runPasses(Code, devicePasses()))
    return E;
  return std::move(Code.Variables);
}

void lowerHost(Module &M, ArrayRef<Variable> Variables,
               const LoweringOptions &Options, Optimizer &Opt) {
  SiteTable Sites(M, Options.LibraryFolders);
  bindToDevice(M, Variables, Options.Relocatable);
  markApiCalls(M, Sites);
  if (Options.Check)
    checkHostCopies(M);
  if (!Options.DebugInfo)
    Opt.run(M, "default<O2>");
  if (Options.Check)
    insertHostChecks(M, Sites);
  if (Options.CountWork)
    countWork(M, Sites);
  defineMissingApi(M, Sites);
  if (!Options.DebugInfo)
    StripDebugInfo(M);
}

/// Lowers both halves, and leaves them apart. A null \p Device is made empty.
Expected<std::vector<Variable>> lowerHalves(Module &Host,
                                            std::unique_ptr<Module> &Device,
                                            const LoweringOptions &Options,
                                            Optimizer &Opt) {
  if (!Device)
    Device = std::make_unique<Module>("device", Host.getContext());
  Expected<std::vector<Variable>> Variables =
      lowerDevice(*Device, Options, Opt);
  if (Variables)
    lowerHost(Host, *Variables, Options, Opt);
  return Variables;
}

Expected<std::string> emit(Module &M, const LoweringOptions &Options,
                           Optimizer &Opt) {
  std::string Problems;
  raw_string_ostream OS(Problems);
  if (!verifyModule(M, &OS))
    return Opt.emitObject(M, /*Optimize=*/!Options.DebugInfo);
  return cannotTell("gpuport made invalid code of this program: " +
                        StringRef(Problems).take_front(400),
                    "this is a fault of gpuport; please report it");
}

/// The symbols that only join a file's halves must stay visible to the linker,
/// so they take the file's number.
Expected<std::string> emitHalf(Module &M, ArrayRef<Variable> Variables,
                               unsigned Unit, const LoweringOptions &Options,
                               Optimizer &Opt) {
  auto Number = [&](StringRef Symbol) {
    if (GlobalVariable *G = M.getNamedGlobal(Symbol))
      G->setName(Symbol + ".unit" + Twine(Unit));
  };
  Number(DescriptorSymbol);
  for (const Variable &V : Variables)
    if (V.IsDefined && !(Options.Relocatable && V.IsExternal))
      Number(V.DeviceSymbol);
  return emit(M, Options, Opt);
}

} // namespace

Expected<std::string> lowerToObject(std::unique_ptr<Module> Host,
                                    std::unique_ptr<Module> Device,
                                    const LoweringOptions &Options) {
  Expected<Optimizer> Opt = Optimizer::create(Host->getTargetTriple());
  if (!Opt)
    return Opt.takeError();
  std::vector<Variable> Variables;
  if (Error E = lowerHalves(*Host, Device, Options, *Opt).moveInto(Variables))
    return E;
  bool IsForLibrary = Host->getPIELevel() == PIELevel::Default;
  if (Linker::linkModules(*Host, std::move(Device)))
    return cannotTell("gpuport cannot join this file's host and device code");
  hideDeviceSymbols(*Host, Variables, Options.Relocatable);
  if (IsForLibrary)
    fitForSharedLibrary(*Host);
  return emit(*Host, Options, *Opt);
}

Expected<HalfObjects> lowerToObjects(std::unique_ptr<Module> Host,
                                     std::unique_ptr<Module> Device,
                                     const LoweringOptions &Options,
                                     unsigned Unit) {
  Expected<Optimizer> Opt = Optimizer::create(Host->getTargetTriple());
  if (!Opt)
    return Opt.takeError();
  std::vector<Variable> Variables;
  if (Error E = lowerHalves(*Host, Device, Options, *Opt).moveInto(Variables))
    return E;
  HalfObjects Halves;
  if (Error E =
          emitHalf(*Host, Variables, Unit, Options, *Opt).moveInto(Halves.Host))
    return E;
  if (Error E = emitHalf(*Device, Variables, Unit, Options, *Opt)
                    .moveInto(Halves.Device))
    return E;
  return Halves;
}

Expected<std::string> lowerDeviceToObject(std::unique_ptr<Module> Device,
                                          LLVMContext &Context,
                                          const LoweringOptions &Options,
                                          unsigned Unit) {
  Expected<Optimizer> Opt = Optimizer::create(Triple(sys::getProcessTriple()));
  if (!Opt)
    return Opt.takeError();
  if (!Device)
    Device = std::make_unique<Module>("device", Context);
  Expected<std::vector<Variable>> Variables =
      lowerDevice(*Device, Options, *Opt);
  if (!Variables)
    return Variables.takeError();
  return emitHalf(*Device, *Variables, Unit, Options, *Opt);
}

} // namespace gpuport

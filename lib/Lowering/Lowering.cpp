#include "Lowering/Lowering.h"

#include "Lowering/Checks/AccessChecks.h"
#include "Lowering/Checks/LocalOverruns.h"
#include "Lowering/Checks/UnsetLocals.h"
#include "Lowering/Counters/CountedCopies.h"
#include "Lowering/Counters/LineProbes.h"
#include "Lowering/Counters/MergeAccesses.h"
#include "Lowering/Counters/Work.h"
#include "Lowering/Finish/Atomics.h"
#include "Lowering/Finish/DebugNames.h"
#include "Lowering/Finish/Descriptor.h"
#include "Lowering/Finish/ThreadState.h"
#include "Lowering/Host/HostCode.h"
#include "Lowering/Host/HostCopies.h"
#include "Lowering/Instructions/Instructions.h"
#include "Lowering/Loops/BlockLoops.h"
#include "Lowering/Prepare/Inline.h"
#include "Lowering/Prepare/Leniency.h"
#include "Lowering/Prepare/Retarget.h"
#include "Lowering/Prepare/Simplify.h"
#include "Lowering/Prepare/Synchronization.h"
#include "Lowering/Prepare/Wrapping.h"
#include "Lowering/Variants/AmdOptimizer.h"
#include "Lowering/Variants/OptimizedCode.h"
#include "Lowering/Warp/WarpCode.h"
#include "Support/Error.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace gpuport {
namespace {

Error checkSharedMemory(const Kernel &K, const Target &Gpu) {
  if (K.staticSharedBytes() <= Gpu.SharedMemoryPerBlock)
    return Error::success();
  return make_error<Failure>(
      ExitCode::Problem,
      formatv("kernel {0} declares {1} bytes of shared memory, but a block on "
              "{2} can have {3}",
              K.Name, K.staticSharedBytes(), Gpu.Name,
              Gpu.SharedMemoryPerBlock),
      "use smaller tiles");
}

/// Leaves ordinary IR and neutral operations, with every kernel's arguments,
/// variables and waits in the open.
Expected<std::vector<Kernel>>
neutralize(Module &M, std::vector<Variable> &Variables, LineProbes &Probes,
           const LoweringOptions &Options, Optimizer &Opt) {
  const Target &Gpu = *Options.Gpu;
  const Target &FloatModel = Options.FloatModel ? *Options.FloatModel : Gpu;
  StringSet<> MustBeModelled;
  if (Options.IsOptimized) {
    MustBeModelled = intrinsicsAddedByOptimizer(M);
    if (Error E = normalizeOptimizedCode(M))
      return E;
  } else {
    makeLenient(M);
  }
  interceptLibraryCalls(M, Gpu);
  std::vector<Kernel> Kernels = wrapKernels(M);
  Variables = retargetModule(M, Opt.machine(), Options.Relocatable);
  Opt.run(M, "globaldce");
  if (Options.Check && !Options.IsOptimized) {
    SiteTable Sites(M, Options.LibraryFolders);
    reportUnsetLocals(M, Sites);
  }
  if (Options.Coverage) {
    SiteTable Sites(M, Options.LibraryFolders);
    Probes.insert(M, Kernels, Sites);
  }
  inlineCalls(M, Opt);
  simplify(M, Opt);
  lowerTargetInstructions(M, Gpu, FloatModel);
  for (const Function &F : M)
    if (MustBeModelled.contains(F.getName()))
      return cannotTell("the virtual GPU does not model the instruction " +
                        F.getName() + ", which AMD's optimiser uses here");
  simplify(M, Opt);
  pinArithmetic(M, Gpu, FloatModel);
  finishRetargeting(M, Opt.machine(), Options.Relocatable);
  if (Options.Profile)
    mergeAccesses(M, Opt);
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    exposeSynchronization(F, Gpu);
    letIntsWrap(F, /*ProductsOnly=*/!Options.Check);
    if (!Options.Check)
      defuseLocalOverruns(F);
  }
  for (Kernel &K : Kernels)
    analyzeKernel(K);
  return Kernels;
}

Expected<std::vector<Variable>>
lowerDevice(Module &M, const LoweringOptions &Options, Optimizer &Opt) {
  std::vector<Variable> Variables;
  LineProbes Probes;
  std::vector<Kernel> Kernels;
  if (Error E =
          neutralize(M, Variables, Probes, Options, Opt).moveInto(Kernels))
    return E;
  for (const Kernel &K : Kernels)
    if (Error E = checkSharedMemory(K, *Options.Gpu))
      return E;

  SiteTable Sites(M, Options.LibraryFolders);
  Descriptor Description(M, Variables, Options, Sites);
  bool MayUseVectors = !Options.DebugInfo && !Options.GeneralPathOnly;
  // Warp code does not count steps.
  bool MayUseWarps = MayUseVectors && !Options.CountWork;
  if (Options.Check)
    checkMemberArrays(M, Sites);
  for (Function &F : M)
    if (isCountedCopy(F))
      prepareRehearsal(F);
  if (MayUseWarps)
    makeWarpCode(Kernels, Options, Sites, Opt);
  if (Options.Check)
    insertAccessChecks(M, Sites);
  if (Options.CountWork)
    countWork(M, Sites);
  if (Options.Coverage)
    Probes.lower(M);
  eraseFences(M);
  if (!Options.Check && MayUseVectors)
    for (Kernel &K : Kernels)
      formBlockLoops(K, Opt);
  recordThreadState(M, Sites);
  if (Options.DebugInfo)
    describeForDebugger(M);
  else
    StripDebugInfo(M);
  relaxAtomics(M, Kernels, /*OneWorker=*/Options.Check);
  readCoordinatesFromThread(M);
  Description.emit(Kernels);
  if (Options.Coverage)
    Probes.emitTable(M, Kernels, Sites);

  finishWarpCode(M, Opt);
  if (!Options.Check)
    inlineVectorizableMath(M);
  // A checked kernel's time goes to the checks, and not to its own code.
  if (!Options.DebugInfo)
    Opt.run(M, Options.Check ? "default<O1>" : "default<O3>");
  return Variables;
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

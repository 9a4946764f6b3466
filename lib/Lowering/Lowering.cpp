#include "Lowering/Lowering.h"

#include "Lowering/AccessChecks.h"
#include "Lowering/Atomics.h"
#include "Lowering/BlockLoops.h"
#include "Lowering/Descriptor.h"
#include "Lowering/HostCode.h"
#include "Lowering/HostCopies.h"
#include "Lowering/Inline.h"
#include "Lowering/Instructions/Instructions.h"
#include "Lowering/MergeAccesses.h"
#include "Lowering/Retarget.h"
#include "Lowering/Simplify.h"
#include "Lowering/Synchronization.h"
#include "Lowering/ThreadState.h"
#include "Lowering/UnsetLocals.h"
#include "Lowering/Work.h"
#include "Support/Error.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/FormatVariadic.h"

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
std::vector<Kernel> neutralize(Module &M, std::vector<Variable> &Variables,
                               const LoweringOptions &Options, Optimizer &Opt) {
  const Target &Gpu = *Options.Gpu;
  interceptLibraryCalls(M, Gpu);
  std::vector<Kernel> Kernels = wrapKernels(M);
  Variables = retargetModule(M, Opt.machine(), Options.Relocatable);
  Opt.run(M, "globaldce");
  if (Options.Check) {
    SiteTable Sites(M, Options.LibraryFolders);
    reportUnsetLocals(M, Sites);
  }
  inlineCalls(M, Opt);
  simplify(M, Opt);
  lowerTargetInstructions(M, Gpu);
  simplify(M, Opt);
  pinArithmetic(M, Gpu);
  finishRetargeting(M, Opt.machine(), Options.Relocatable);
  if (Options.Profile)
    mergeAccesses(M, Opt);
  for (Function &F : M)
    if (!F.isDeclaration())
      exposeSynchronization(F, Gpu);
  for (Kernel &K : Kernels)
    analyzeKernel(K);
  return Kernels;
}

Expected<std::vector<Variable>>
lowerDevice(Module &M, const LoweringOptions &Options, Optimizer &Opt) {
  std::vector<Variable> Variables;
  std::vector<Kernel> Kernels = neutralize(M, Variables, Options, Opt);
  for (const Kernel &K : Kernels)
    if (Error E = checkSharedMemory(K, *Options.Gpu))
      return E;

  SiteTable Sites(M, Options.LibraryFolders);
  Descriptor Description(M, Variables, Options, Sites);
  if (Options.Check)
    insertAccessChecks(M, Sites);
  if (Options.CountWork)
    countWork(M, Sites);
  eraseFences(M);
  if (!Options.Check && !Options.DebugInfo && !Options.GeneralPathOnly)
    for (Kernel &K : Kernels)
      formBlockLoops(K, Opt);
  recordThreadState(M, Sites);
  if (!Options.DebugInfo)
    StripDebugInfo(M);
  relaxAtomics(M, Kernels, /*OneWorker=*/Options.Check);
  readCoordinatesFromThread(M);
  Description.emit(Kernels);

  if (!Options.Check)
    inlineVectorizableMath(M);
  // A checked kernel's time goes to the checks, and not to its own code.
  if (!Options.DebugInfo)
    Opt.run(M, Options.Check ? "default<O1>" : "default<O3>");
  return Variables;
}

Error verify(const Module &M) {
  std::string Problems;
  raw_string_ostream OS(Problems);
  if (!verifyModule(M, &OS))
    return Error::success();
  return cannotTell("gpuport made invalid code of this program: " +
                        StringRef(Problems).take_front(400),
                    "this is a fault of gpuport; please report it");
}

} // namespace

Expected<std::string> lowerToObject(std::unique_ptr<Module> Host,
                                    std::unique_ptr<Module> Device,
                                    const LoweringOptions &Options) {
  Expected<Optimizer> Opt = Optimizer::create(Host->getTargetTriple());
  if (!Opt)
    return Opt.takeError();
  if (!Device)
    Device = std::make_unique<Module>("device", Host->getContext());
  std::vector<Variable> Variables;
  if (Error E = lowerDevice(*Device, Options, *Opt).moveInto(Variables))
    return E;

  SiteTable Sites(*Host, Options.LibraryFolders);
  bindToDevice(*Host, Variables, Options.Relocatable);
  markApiCalls(*Host, Sites);
  if (Options.Check)
    checkHostCopies(*Host);
  if (!Options.DebugInfo)
    Opt->run(*Host, "default<O2>");
  if (Options.Check)
    insertHostChecks(*Host, Sites);
  if (Options.CountWork)
    countWork(*Host, Sites);
  defineMissingApi(*Host);
  if (!Options.DebugInfo)
    StripDebugInfo(*Host);

  if (Linker::linkModules(*Host, std::move(Device)))
    return cannotTell("gpuport cannot join this file's host and device code");
  hideDeviceSymbols(*Host, Variables, Options.Relocatable);
  if (Error E = verify(*Host))
    return E;
  return Opt->emitObject(*Host, /*Optimize=*/!Options.DebugInfo);
}

} // namespace gpuport

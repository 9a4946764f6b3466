#include "Lowering/Common/Optimizer.h"

#include "Lowering/Common/HostCpu.h"
#include "Support/Error.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TargetSelect.h"

#include <mutex>

using namespace llvm;

namespace gpuport {

static PipelineTuningOptions tuning() {
  PipelineTuningOptions Tuning;
  Tuning.LoopVectorization = Tuning.SLPVectorization = true;
  return Tuning;
}

static bool isUnfinished(StringRef Pass, const Any &Code) {
  const Function *F = nullptr;
  if (const auto *Whole = any_cast<const Function *>(&Code))
    F = *Whole;
  else if (const auto *Part = any_cast<const Loop *>(&Code))
    F = (*Part)->getHeader()->getParent();
  return !F || !F->hasFnAttribute(FinishedAttribute);
}

struct Optimizer::Passes {
  explicit Passes(TargetMachine *Machine)
      : Builder(Machine, tuning(), std::nullopt, &Callbacks) {
    Callbacks.registerShouldRunOptionalPassCallback(isUnfinished);
    Builder.registerModuleAnalyses(Modules);
    Builder.registerCGSCCAnalyses(CallGraphs);
    Builder.registerFunctionAnalyses(Functions);
    Builder.registerLoopAnalyses(Loops);
    Builder.crossRegisterProxies(Loops, Functions, CallGraphs, Modules);
  }

  template <class Unit>
  void run(Unit &Code, StringRef Pipeline, AnalysisManager<Unit> &Analyses) {
    PassManager<Unit> Manager;
    cantFail(Builder.parsePassPipeline(Manager, Pipeline));
    Manager.run(Code, Analyses);
    // The IR is changed by hand between runs.
    Loops.clear();
    Functions.clear();
    CallGraphs.clear();
    Modules.clear();
  }

  PassInstrumentationCallbacks Callbacks;
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager CallGraphs;
  ModuleAnalysisManager Modules;
  PassBuilder Builder;
};

Optimizer::Optimizer(std::unique_ptr<TargetMachine> Machine)
    : Machine(std::move(Machine)),
      State(std::make_unique<Passes>(this->Machine.get())) {}

Optimizer::Optimizer(Optimizer &&) noexcept = default;
Optimizer::~Optimizer() = default;

void registerTargets() {
  static std::once_flag Registered;
  std::call_once(Registered, [] {
    // In a loop that is marked parallel, grouping strided accesses can swap a
    // load and a store of the same turn.
    cl::getRegisteredOptions()["enable-interleaved-mem-accesses"]
        ->addOccurrence(0, "", "false");
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
    InitializeNativeTargetAsmParser();
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
  });
}

Expected<Optimizer> Optimizer::createForGpu(const Triple &Gpu,
                                            StringRef Architecture) {
  registerTargets();
  std::string Problem;
  const llvm::Target *Backend = TargetRegistry::lookupTarget(Gpu, Problem);
  if (!Backend)
    return usageError("LLVM cannot make code for this GPU: " + Problem);
  return Optimizer(std::unique_ptr<TargetMachine>(Backend->createTargetMachine(
      Gpu, Architecture, "", TargetOptions(), Reloc::PIC_, std::nullopt,
      CodeGenOptLevel::Aggressive)));
}

Expected<Optimizer> Optimizer::create(const Triple &Host) {
  if (Error E = checkChosenCpu())
    return E;
  registerTargets();
  std::string Problem;
  const llvm::Target *Backend = TargetRegistry::lookupTarget(Host, Problem);
  if (!Backend)
    return usageError("LLVM cannot make code for this machine: " + Problem);
  TargetOptions Options;
  Options.UseInitArray = true;
  Options.AllowFPOpFusion = FPOpFusion::Strict;
  return Optimizer(std::unique_ptr<TargetMachine>(
      Backend->createTargetMachine(Host, "", "", Options, Reloc::PIC_)));
}

void Optimizer::run(Module &M, StringRef Pipeline) {
  State->run(M, Pipeline, State->Modules);
}

void Optimizer::run(Function &F, StringRef Pipeline) {
  State->run(F, Pipeline, State->Functions);
}

void Optimizer::runWithoutTarget(Function &F, StringRef Pipeline) {
  Passes Neutral(nullptr);
  Neutral.run(F, Pipeline, Neutral.Functions);
}

Expected<std::string> Optimizer::emitObject(Module &M, bool Optimize) {
  Machine->setOptLevel(Optimize ? CodeGenOptLevel::Default
                                : CodeGenOptLevel::None);
  SmallString<0> Object;
  raw_svector_ostream OS(Object);
  legacy::PassManager Manager;
  if (Machine->addPassesToEmitFile(Manager, OS, nullptr,
                                   CodeGenFileType::ObjectFile))
    return usageError("LLVM cannot write object files for this machine");
  Manager.run(M);
  return Object.str().str();
}

} // namespace gpuport

#include "Lowering/Variants/AmdOptimizer.h"

#include "Lowering/Common/Optimizer.h"
#include "Lowering/Instructions/Calls.h"
#include "Lowering/Prepare/Retarget.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace gpuport {
namespace {

constexpr StringLiteral DeclaredByClang = "gpuport.declared";

/// The optimiser knows the bounds of a thread's coordinates and folds a block's
/// size, so these functions are left to it.
bool readsCoordinate(const Function &F) {
  return F.getName().starts_with("__ockl_get_");
}

/// Their bodies had fences, which order even memory behind __restrict__.
void fenceCallsOf(Function &F) {
  SyncScope::ID Scope = F.getContext().getOrInsertSyncScopeID("workgroup");
  for (User *U : F.users())
    if (auto *Call = dyn_cast<CallInst>(U)) {
      IRBuilder<> B(Call);
      B.CreateFence(AtomicOrdering::Release, Scope);
      B.SetInsertPoint(Call->getNextNode());
      B.CreateFence(AtomicOrdering::Acquire, Scope);
    }
}

void keepAsCalls(Module &M, ArrayRef<CallRule> Rules) {
  for (auto [F, Rule] : matchRules(M, Rules)) {
    if (readsCoordinate(*F))
      continue;
    F->deleteBody();
    F->setComdat(nullptr);
    F->removeFnAttr(Attribute::AlwaysInline);
    if (Rule->IsBarrier)
      fenceCallsOf(*F);
  }
}

} // namespace

Error optimizeForAmd(Module &Device, const Target &Gpu, bool Relocatable) {
  Expected<Optimizer> Opt =
      Optimizer::createForGpu(Device.getTargetTriple(), Gpu.Architecture);
  if (!Opt)
    return Opt.takeError();
  keepAsCalls(Device, ocklImageRules());
  keepAsCalls(Device, hipLibraryRules());

  SmallVector<GlobalValue *> Variables;
  for (GlobalVariable &G : Device.globals())
    if (isDeviceVariable(G))
      Variables.push_back(&G);
  appendToCompilerUsed(Device, Variables);

  NamedMDNode *Declared = Device.getOrInsertNamedMetadata(DeclaredByClang);
  LLVMContext &Context = Device.getContext();
  for (Function &F : Device) {
    if (F.isTargetIntrinsic())
      Declared->addOperand(
          MDNode::get(Context, MDString::get(Context, F.getName())));
    // As hipcc does, where no other file can call it.
    if (!Relocatable && !F.isDeclaration() && !F.hasKernelCallingConv()) {
      F.setLinkage(GlobalValue::InternalLinkage);
      F.setComdat(nullptr);
    }
  }
  Opt->run(Device, "globaldce,default<O3>");
  return Error::success();
}

StringSet<> intrinsicsAddedByOptimizer(const Module &Optimized) {
  StringSet<> Added;
  for (const Function &F : Optimized)
    if (F.isTargetIntrinsic())
      Added.insert(F.getName());
  for (const MDNode *Name :
       Optimized.getNamedMetadata(DeclaredByClang)->operands())
    Added.erase(cast<MDString>(Name->getOperand(0))->getString());
  return Added;
}

} // namespace gpuport

#include "Lowering/Instructions/Instructions.h"

#include "Lowering/Instructions/Calls.h"
#include "Lowering/Instructions/PtxAssembly.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace gpuport {
namespace {

/// libdevice writes as _rn intrinsics what must not be fused, and leaves the
/// rest to a compiler that fuses all it can.
void allowLibdeviceToFuse(Module &M) {
  for (Function &F : M)
    if (F.getName().starts_with("__nv_") ||
        F.getName().starts_with("__internal_"))
      for (Instruction &I : instructions(F))
        if (isa<BinaryOperator>(I) && isa<FPMathOperator>(I))
          I.setHasAllowContract(true);
}

/// On both vendors' GPUs, a pointer into shared memory is a number of 32 bits.
void lowerSharedAddresses(Function &F) {
  constexpr unsigned SharedSpace = 3;
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *Cast = dyn_cast<IntToPtrInst>(&I);
        Cast && Cast->getAddressSpace() == SharedSpace &&
        Cast->getSrcTy()->isIntegerTy() &&
        (Cast->getSrcTy()->isIntegerTy(32) ||
         !isa<PtrToIntInst>(Cast->getOperand(0)))) {
      NeutralBuilder B(Cast);
      Cast->replaceAllUsesWith(B.CreateAddrSpaceCast(
          B.sharedPointer(Cast->getOperand(0)), Cast->getType()));
      Cast->eraseFromParent();
    }
}

void lowerAssemblyAndNvvm(Function &F, const Target &Gpu,
                          const Target &FloatModel) {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I))
      Calls.push_back(Call);

  PtxAssembler Assembler(F, FloatModel);
  for (CallInst *Call : Calls) {
    NeutralBuilder B(Call);
    if (auto *Assembly = dyn_cast<InlineAsm>(Call->getCalledOperand())) {
      // Empty assembly, which hides a value from the optimiser, is also PTX.
      bool IsPtx = Gpu.Lang == Language::Cuda ||
                   Call->hasFnAttr(PtxAttribute) ||
                   Assembly->getAsmString().trim().empty();
      replaceCall(*Call, IsPtx ? Assembler.emit(B, *Call)
                               : emitAmdgcnAssembly(B, *Call));
    } else if (Call->getCalledOperand()->getName().starts_with("llvm.nvvm.")) {
      replaceCall(*Call, emitNvvmIntrinsic(B, *Call, Assembler.context()));
    }
  }
  Assembler.finish();
}

} // namespace

void interceptLibraryCalls(Module &M, const Target &Gpu) {
  if (Gpu.Lang == Language::Cuda) {
    allowLibdeviceToFuse(M);
    applyRules(M, Gpu, cudaLibraryRules());
  } else {
    applyRules(M, Gpu, ocklImageRules());
    applyRules(M, Gpu, hipLibraryRules());
  }
}

void lowerTargetInstructions(Module &M, const Target &Gpu,
                             const Target &FloatModel) {
  if (Gpu.Lang == Language::Hip) {
    for_each(M, meetAtFences);
    applyRules(M, Gpu, amdgcnRules());
    applyRules(M, Gpu, amdgcnWaveRules());
  }
  for_each(M, lowerSharedAddresses);
  applyRules(M, Gpu, portableIntrinsicRules());
  for (Function &F : M)
    lowerAssemblyAndNvvm(F, Gpu, FloatModel);
  for (Function &F : make_early_inc_range(M))
    if (F.isTargetIntrinsic() && F.use_empty())
      F.eraseFromParent();
}

} // namespace gpuport

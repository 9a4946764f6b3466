#include "Lowering/Prepare/Leniency.h"

#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace gpuport {

/// Clang's other dead ends follow a call that does not return, or are the
/// default of the switch that leaves a scope, which has no line.
static bool fallsOffEnd(const BasicBlock &Block) {
  const Instruction *End = Block.getTerminator();
  const auto *Last = dyn_cast_if_present<CallBase>(End->getPrevNode());
  return isa<UnreachableInst>(End) && End->getDebugLoc() &&
         Block.getName() != "unreachable" && !(Last && Last->doesNotReturn());
}

void makeLenient(Module &Device) {
  // A reference that is never returned keeps none of these promises.
  AttributeMask Promises = AttributeFuncs::getUBImplyingAttributes();
  Promises.addAttribute(Attribute::NonNull);
  for (Function &F : Device) {
    F.removeRetAttrs(Promises);
    for (Instruction &I : instructions(F)) {
      I.setMetadata(LLVMContext::MD_tbaa, nullptr);
      I.setMetadata(LLVMContext::MD_tbaa_struct, nullptr);
      if (auto *Call = dyn_cast<CallBase>(&I))
        Call->removeRetAttrs(Promises);
    }
    Type *Result = F.getReturnType();
    if (Result->isVoidTy() && !F.hasStructRetAttr())
      continue;
    for (BasicBlock &Block : make_filter_range(F, fallsOffEnd)) {
      Instruction *End = Block.getTerminator();
      IRBuilder<>(End).CreateRet(
          Result->isVoidTy() ? nullptr : Constant::getNullValue(Result));
      End->eraseFromParent();
    }
  }
}

} // namespace gpuport

#include "Lowering/Prepare/Wrapping.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace gpuport {

void letIntsWrap(Function &F, bool ProductsOnly) {
  for (Instruction &I : instructions(F)) {
    bool IsProduct =
        I.getOpcode() == Instruction::Mul || I.getOpcode() == Instruction::Shl;
    if (isa<OverflowingBinaryOperator>(I) &&
        I.getType()->isIntOrIntVectorTy(32) && (IsProduct || !ProductsOnly))
      I.setHasNoSignedWrap(false);
  }
}

} // namespace gpuport

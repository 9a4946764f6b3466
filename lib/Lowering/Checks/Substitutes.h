// A check answers a faulty read with another address, whose value it has made
// up. What follows from that value is no new fault, so each later check is told
// whether its address stems from one: through registers, or shared memory.

#ifndef GPUPORT_LOWERING_CHECKS_SUBSTITUTES_H
#define GPUPORT_LOWERING_CHECKS_SUBSTITUTES_H

#include "llvm/IR/Function.h"

namespace gpuport {

struct CheckedAccess {
  llvm::Instruction *Access;
  /// Takes the address and its origin, and returns the address to use.
  llvm::Instruction *Check;
};

void followSubstitutes(llvm::Function &F, llvm::ArrayRef<CheckedAccess> All);

} // namespace gpuport

#endif

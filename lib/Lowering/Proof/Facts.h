// Finds the proof::KernelFacts of a kernel. Its fingerprint is a hash of its
// neutral code that leaves out what differs between the vendors for no reason
// of the program's: names, address spaces, and the place of plain arithmetic.

#ifndef GPUPORT_LOWERING_PROOF_FACTS_H
#define GPUPORT_LOWERING_PROOF_FACTS_H

#include "Target/Target.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Function.h"

namespace gpuport {

struct KernelSummary {
  uint64_t Fingerprint = 0, UsedArguments = 0, WrittenArguments = 0;
  /// The device variables that it uses, and whether it may write each.
  llvm::MapVector<llvm::GlobalVariable *, bool> Variables;
  bool Strays = false, MayPrint = false;
};

KernelSummary summarize(llvm::Function &Thread, const Target &Gpu);

bool prints(const llvm::Instruction &I);

} // namespace gpuport

#endif

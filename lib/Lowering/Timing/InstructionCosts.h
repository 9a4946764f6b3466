// Which machine instructions a GPU's back end makes of optimised IR. It fuses
// multiplies into adds, takes constant offsets into accesses, and expands
// divisions.

#ifndef GPUPORT_LOWERING_TIMING_INSTRUCTIONCOSTS_H
#define GPUPORT_LOWERING_TIMING_INSTRUCTIONCOSTS_H

#include "Target/Performance.h"
#include "llvm/IR/Function.h"

namespace gpuport {

struct MachineCost {
  InstructionKind Kind = InstructionKind::Free;
  unsigned Count = 1;
  /// Floating-point operations in each lane.
  unsigned Flops = 0;
};

/// Notes the cost of each instruction, so that it outlasts the lowering of the
/// target's instructions. What that lowering adds is free. A target's
/// instruction whose result does not steer is replaced by an opaque call.
void markCosts(llvm::Function &Kernel);

MachineCost markedCost(const llvm::Instruction &I);

/// The runtime function that stands for such an instruction.
constexpr llvm::StringLiteral OpaqueCall = "gpuport.opaque";

} // namespace gpuport

#endif

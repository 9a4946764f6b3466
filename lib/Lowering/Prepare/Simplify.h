// Tidies code enough to see through temporaries, and too little to optimise a
// fault away or to make one up: no thread comes to read what it did not before.

#ifndef GPUPORT_LOWERING_PREPARE_SIMPLIFY_H
#define GPUPORT_LOWERING_PREPARE_SIMPLIFY_H

#include "Lowering/Common/Optimizer.h"

namespace gpuport {

void simplifyBranches(llvm::Function &F, Optimizer &Opt);

/// Also promotes variables, and shares equal values.
void simplify(llvm::Function &F, Optimizer &Opt);

/// Also drops unused functions.
void simplify(llvm::Module &M, Optimizer &Opt);

} // namespace gpuport

#endif

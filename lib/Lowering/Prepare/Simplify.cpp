#include "Lowering/Prepare/Simplify.h"

#include "Lowering/Checks/LocalOverruns.h"
#include "Lowering/Counters/LineProbes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace gpuport {

void simplifyBranches(Function &F, Optimizer &Opt) {
  // LLVM lifts no load out of its branch in code that is checked for races.
  F.addFnAttr(Attribute::SanitizeThread);
  auto Fold = [&](Function &Code) { Opt.run(Code, "simplifycfg"); };
  for (bool Again = true; Again;) {
    Again = liftLineProbes(F, Fold);
    Fold(F);
  }
  F.removeFnAttr(Attribute::SanitizeThread);
}

void simplify(Function &F, Optimizer &Opt) {
  promoteLocals(F, Opt);
  Opt.run(F, "early-cse,instsimplify");
  simplifyBranches(F, Opt);
}

void simplify(Module &M, Optimizer &Opt) {
  for (Function &F : M)
    if (!F.isDeclaration())
      simplify(F, Opt);
  Opt.run(M, "globaldce");
}

} // namespace gpuport

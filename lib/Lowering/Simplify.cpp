#include "Lowering/Simplify.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace gpuport {

void simplifyBranches(Function &F, Optimizer &Opt) {
  // LLVM lifts no load out of its branch in code that is checked for races.
  F.addFnAttr(Attribute::SanitizeThread);
  Opt.run(F, "simplifycfg");
  F.removeFnAttr(Attribute::SanitizeThread);
}

void simplify(Function &F, Optimizer &Opt) {
  Opt.run(F, "sroa<modify-cfg>,early-cse,instsimplify");
  simplifyBranches(F, Opt);
}

void simplify(Module &M, Optimizer &Opt) {
  for (Function &F : M)
    if (!F.isDeclaration())
      simplify(F, Opt);
  Opt.run(M, "globaldce");
}

} // namespace gpuport

#include "Lowering/Prepare/Inline.h"

#include "Lowering/Checks/LocalOverruns.h"
#include "Lowering/Prepare/Retarget.h"
#include "Lowering/Prepare/Simplify.h"
#include "Lowering/Prepare/Synchronization.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace gpuport {
namespace {

constexpr unsigned LargestMathFunction = 48;
constexpr unsigned LargestSharedFunction = 400;
constexpr unsigned LargestEagerFunction = 4000;
constexpr unsigned MostMathGrowth = 3000;

bool isWorthInlining(const Function &Callee, bool Eagerly) {
  if (Callee.hasFnAttribute(Attribute::NoInline))
    return false;
  // A maths function that stores a result must be checked like the user's code.
  if (isMathLibrary(Callee))
    return Callee.getInstructionCount() <= LargestMathFunction ||
           any_of(Callee.args(),
                  [](const Argument &A) { return A.getType()->isPointerTy(); });
  return Callee.hasOneUse() ||
         Callee.getInstructionCount() <=
             (Eagerly ? LargestEagerFunction : LargestSharedFunction);
}

} // namespace

void inlineCalls(Module &M, Optimizer &Opt, bool Eagerly) {
  std::vector<Function *> CalleesFirst;
  DenseSet<const Function *> Recursive;
  {
    CallGraph Graph(M);
    for (auto Group = scc_begin(&Graph); !Group.isAtEnd(); ++Group)
      for (CallGraphNode *Node : *Group)
        if (Function *F = Node->getFunction(); F && !F->isDeclaration()) {
          CalleesFirst.push_back(F);
          if (Group.hasCycle())
            Recursive.insert(F);
        }
  }

  for (Function *F : CalleesFirst) {
    labelMemberArrays(*F);
    SmallVector<CallBase *> Calls;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (Function *Callee = Call->getCalledFunction();
            Callee && !Callee->isDeclaration() && !Recursive.contains(Callee) &&
            isWorthInlining(*Callee, Eagerly))
          Calls.push_back(Call);
    for (CallBase *Call : Calls) {
      Function *Callee = Call->getCalledFunction();
      InlineFunctionInfo Info;
      InlineFunction(*Call, Info, /*MergeAttributes=*/false, nullptr,
                     /*InsertLifetime=*/false);
      if (Callee->use_empty() && Callee->hasLocalLinkage())
        Callee->eraseFromParent();
    }
    keepLoopExits(*F);
    promoteLocals(*F, Opt);
    Opt.run(*F, "instsimplify");
    simplifyBranches(*F, Opt);
  }
  for (Function &F : M)
    forgetMemberArrays(F);
}

void inlineVectorizableMath(Module &M) {
  for (Function &F : M) {
    if (F.isDeclaration() || !isMathLibrary(F) ||
        F.getInstructionCount() * F.getNumUses() > MostMathGrowth)
      continue;
    SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Loops;
    FindFunctionBackedges(F, Loops);
    if (Loops.empty())
      F.addFnAttr(Attribute::AlwaysInline);
  }
}

} // namespace gpuport

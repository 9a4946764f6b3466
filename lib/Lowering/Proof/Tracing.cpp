#include "Lowering/Proof/Tracing.h"

#include "Lowering/Prepare/Retarget.h"
#include "Lowering/Proof/Facts.h"
#include "Lowering/Proof/Forking.h"
#include "Lowering/Proof/Shadower.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace gpuport {

static void announce(Function &Thread, const KernelSummary &Summary,
                     bool MayMeetObstacle) {
  Module &M = *Thread.getParent();
  NeutralBuilder B(&*Thread.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  SmallVector<Constant *> Variables;
  for (auto [Variable, IsWritten] : Summary.Variables)
    Variables.push_back(ConstantStruct::getAnon(
        {ConstantExpr::getPointerCast(Variable, B.getPtrTy()),
         B.getInt64(IsWritten)}));
  Constant *Facts = ConstantStruct::getAnon(
      {B.getInt64(Summary.Fingerprint), B.getInt64(Summary.WrittenArguments),
       makeArray(M, Variables), B.getInt32(Variables.size()),
       B.getInt8(Summary.Strays), B.getInt8(MayMeetObstacle),
       B.getInt8(Summary.MayPrint)});
  B.callRuntime("trace_enter", Effect::Memory, B.getVoidTy(),
                {makeGlobal(M, Facts)});
}

void traceData(Module &M, ArrayRef<Kernel> Kernels, const Target &Gpu,
               SiteTable &Sites, Optimizer &Opt) {
  SmallVector<Function *> Traced;
  for (Function &F : M)
    if (!F.isDeclaration() && !isMathLibrary(F))
      Traced.push_back(&F);
  for (Function *F : Traced) {
    restorePointerCasts(*F);
    Opt.run(*F, "lower-switch,mergereturn,dce");
  }
  auto Summaries = map_to_vector<0>(
      Kernels, [&](const Kernel &K) { return summarize(*K.RunThread, Gpu); });

  DenseSet<const Function *> WithObstacles;
  for (Function *F : Traced) {
    forkBranches(*F);
    if (Shadower(*F, Sites).run())
      WithObstacles.insert(F);
  }
  for (auto [K, Summary] : zip_equal(Kernels, Summaries))
    announce(*K.RunThread, Summary,
             any_of(reachOf(*K.RunThread).Functions,
                    [&](Function *F) { return WithObstacles.contains(F); }));
}

} // namespace gpuport

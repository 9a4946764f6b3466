#include "Lowering/Proof/Tracing.h"

#include "Lowering/Checks/AccessChecks.h"
#include "Lowering/Instructions/Arithmetic.h"
#include "Lowering/Prepare/Retarget.h"
#include "Lowering/Proof/Facts.h"
#include "Lowering/Proof/Forking.h"
#include "Lowering/Proof/Shadower.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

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
      {B.getInt64(Summary.Fingerprint), B.getInt64(Summary.UsedArguments),
       B.getInt64(Summary.WrittenArguments), makeArray(M, Variables),
       B.getInt32(Variables.size()), B.getInt8(Summary.Strays),
       B.getInt8(MayMeetObstacle), B.getInt8(Summary.MayPrint)});
  B.callRuntime("trace_enter", Effect::Memory, B.getVoidTy(),
                {makeGlobal(M, Facts)});
}

/// Code without forks makes the accesses that the plain run has checked. Only
/// its stores can show more: that threads agree on a value for this data alone.
static void trustLoads(Function &F) {
  for (Instruction &I : instructions(F))
    if (auto *Load = dyn_cast<LoadInst>(&I); Load && Load->isSimple())
      Load->setMetadata(KnownSafeMetadata, MDNode::get(F.getContext(), {}));
}

/// Writes some operations as others that mean exactly the same, and of which
/// the algebra knows more.
static Value *plainerFormOf(Instruction &I) {
  using namespace PatternMatch;
  IRBuilder<> B(&I);
  Value *X = nullptr;
  const APInt *Power = nullptr;
  if (I.getType()->isIntOrIntVectorTy(1))
    return nullptr;
  if (match(&I, m_UDiv(m_Value(X), m_Power2(Power))))
    return B.CreateLShr(X, Power->logBase2());
  if (match(&I, m_URem(m_Value(X), m_Power2(Power))))
    return B.CreateAnd(X, *Power - 1);
  if (match(&I, m_Not(m_Value(X))))
    return B.CreateSub(Constant::getAllOnesValue(X->getType()), X);
  if (isa<SIToFPInst, UIToFPInst>(I) &&
      match(I.getOperand(0), m_ZExt(m_Value(X))))
    return B.CreateUIToFP(X, I.getType());
  if (isa<SExtInst, ZExtInst>(I) && match(I.getOperand(0), m_ZExt(m_Value(X))))
    return B.CreateZExt(X, I.getType());
  return nullptr;
}

void traceData(Module &M, ArrayRef<Kernel> Kernels, const Target &Gpu,
               SiteTable &Sites, Optimizer &Opt) {
  SmallVector<Function *> Traced;
  for (Function &F : M)
    if (!F.isDeclaration() && !isMathLibrary(F))
      Traced.push_back(&F);
  for (Function *F : Traced) {
    restorePointerCasts(*F);
    rewriteEach(*F, plainerFormOf);
    Opt.run(*F, "lower-switch,mergereturn,dce");
  }
  auto Summaries = map_to_vector<0>(
      Kernels, [&](const Kernel &K) { return summarize(*K.RunThread, Gpu); });

  for (Function *F : Traced)
    forkBranches(*F);
  if (none_of(Traced,
              [](Function *F) { return any_of(instructions(F), isForked); }))
    for (Function *F : Traced)
      trustLoads(*F);
  DenseSet<const Function *> WithObstacles;
  for (Function *F : Traced)
    if (Shadower(*F, Sites).run())
      WithObstacles.insert(F);
  for (auto [K, Summary] : zip_equal(Kernels, Summaries))
    announce(*K.RunThread, Summary,
             any_of(reachOf(*K.RunThread).Functions,
                    [&](Function *F) { return WithObstacles.contains(F); }));
}

} // namespace gpuport

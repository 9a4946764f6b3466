// Code that ports as it is but asks for what AMD GPUs do not have.

#include "Translate/AstUnit.h"
#include "Translate/Rewrites/Rewrites.h"

using namespace clang;
using namespace llvm;

namespace gpuport {
namespace {

void checkSharedMemory(AstUnit &U, const Expr &Bytes) {
  const Target &Gpu = defaultTarget(Language::Hip);
  Expr::EvalResult Size;
  if (!Bytes.isValueDependent() && Bytes.EvaluateAsInt(Size, U.Context) &&
      Size.Val.getInt() > Gpu.SharedMemoryPerBlockOptIn)
    U.unported(Bytes.getBeginLoc(),
               "this asks for " + Twine(Size.Val.getInt().getExtValue()) +
                   " bytes of shared memory, and " + Gpu.Architecture +
                   " has " + Twine(Gpu.SharedMemoryPerBlockOptIn),
               "use smaller tiles");
}

bool takesLock(AstUnit &U, const Stmt *S) {
  const auto *Call = dyn_cast_or_null<CallExpr>(S);
  if (Call &&
      is_contained({"atomicCAS", "atomicExch"}, nameOf(U.libraryCallee(*Call))))
    return true;
  return S && any_of(S->children(),
                     [&](const Stmt *Child) { return takesLock(U, Child); });
}

bool doesNothing(AstUnit &U, const Stmt *Body) {
  if (const auto *Block = dyn_cast<CompoundStmt>(Body))
    return all_of(Block->body(),
                  [&](const Stmt *Inner) { return doesNothing(U, Inner); });
  const auto *Call = dyn_cast<CallExpr>(Body);
  return isa<NullStmt, ContinueStmt>(Body) ||
         (Call && nameOf(U.libraryCallee(*Call)) == "__nanosleep");
}

void checkSpinLock(AstUnit &U, const Expr *Condition, const Stmt *Body) {
  if (takesLock(U, Condition) && doesNothing(U, Body))
    U.report(
        Condition->getBeginLoc(), checks::Differs, Severity::Warning,
        "a wavefront runs in step, so this spin lock hangs if two of its "
        "lanes want the same lock",
        "put the critical section and the release inside the loop: "
        "for (bool done = false; !done;) if (locked) { ...; done = true; }");
}

} // namespace

void reportHardwareLimits(AstUnit &U) {
  for (auto [Launch, Function] : U.all<CUDAKernelCallExpr>())
    if (const CallExpr *Shape = Launch->getConfig(); Shape->getNumArgs() > 2)
      checkSharedMemory(U, *Shape->getArg(2));
  for (auto [Loop, Function] : U.all<WhileStmt>())
    checkSpinLock(U, Loop->getCond(), Loop->getBody());
  for (auto [Loop, Function] : U.all<DoStmt>())
    checkSpinLock(U, Loop->getCond(), Loop->getBody());
}

} // namespace gpuport

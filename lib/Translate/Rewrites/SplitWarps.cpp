// Since Volta, lanes in the two arms of a branch can meet in one shuffle or
// vote. AMD's run one arm after the other, and no stand-in can change that.

#include "Analysis/UserCode.h"
#include "Translate/AstUnit.h"
#include "Translate/Rewrites/Rewrites.h"

using namespace clang;
using namespace llvm;

namespace gpuport {
namespace {

/// Whether \p E is made of threadIdx, with no division that could make it alike
/// across a warp.
bool followsLane(const Expr *E, unsigned Depth = 4) {
  E = E->IgnoreParenCasts();
  if (const auto *Property = dyn_cast<PseudoObjectExpr>(E)) {
    const auto *Member =
        dyn_cast<MSPropertyRefExpr>(Property->getSyntacticForm());
    const auto *Base =
        Member ? dyn_cast<OpaqueValueExpr>(Member->getBaseExpr()) : nullptr;
    return Base && nameOf(Member->getPropertyDecl()) == "x" &&
           nameOf(analysis::variableOf(Base->getSourceExpr())) == "threadIdx";
  }
  if (const VarDecl *Variable = analysis::variableOf(E))
    return Depth > 0 && Variable->hasInit() &&
           followsLane(Variable->getInit(), Depth - 1);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return followsLane(Unary->getSubExpr(), Depth);
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  return Binary && !is_contained({BO_Div, BO_Shr}, Binary->getOpcode()) &&
         (followsLane(Binary->getLHS(), Depth) ||
          followsLane(Binary->getRHS(), Depth));
}

/// Whether \p Test sends the lanes of one warp different ways, as far as its
/// constant shows.
bool splitsWarp(const Expr *Test, const ASTContext &Context) {
  bool HasSmallConstant = false;
  analysis::forEach<Expr>(Test, [&](const Expr *Part) {
    Expr::EvalResult Value;
    HasSmallConstant |= !Part->isValueDependent() &&
                        Part->EvaluateAsInt(Value, Context) &&
                        Value.Val.getInt() > 0 && Value.Val.getInt() < 32;
  });
  return HasSmallConstant && followsLane(Test);
}

/// The calls in \p Arm that meet by a constant mask, by their name and mask.
std::map<std::pair<StringRef, uint32_t>, const CallExpr *>
meetingsIn(AstUnit &U, const Stmt *Arm) {
  std::map<std::pair<StringRef, uint32_t>, const CallExpr *> Found;
  analysis::forEach<CallExpr>(Arm, [&](const CallExpr *Call) {
    StringRef Name = nameOf(U.libraryCallee(*Call));
    Expr::EvalResult Mask;
    if (Name.starts_with("__") && Name.ends_with("_sync") &&
        Call->getNumArgs() > 1 && !Call->getArg(0)->isValueDependent() &&
        Call->getArg(0)->EvaluateAsInt(Mask, U.Context))
      Found.try_emplace({Name, Mask.Val.getInt().getExtValue()}, Call);
  });
  return Found;
}

} // namespace

void reportSplitWarps(AstUnit &U) {
  for (auto [If, Function] : U.all<IfStmt>()) {
    if (!If->getElse() || !If->getCond() || !runsOnDevice(Function) ||
        !splitsWarp(If->getCond(), U.Context))
      continue;
    auto InElse = meetingsIn(U, If->getElse());
    for (auto [Meeting, Call] : meetingsIn(U, If->getThen()))
      if (InElse.contains(Meeting))
        U.report(
            Call->getBeginLoc(), checks::Differs, Severity::Warning,
            "this meets lanes that are in the other branch, which AMD's GPUs "
            "cannot do",
            "choose the value in the branches, and make one call after them");
  }
}

} // namespace gpuport

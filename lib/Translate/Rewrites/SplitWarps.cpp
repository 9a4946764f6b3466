// Since Volta, lanes in the two arms of a branch can meet in one shuffle or
// vote. AMD's run one arm after the other, and no stand-in can change that.

#include "Analysis/UserCode.h"
#include "Translate/AstUnit.h"
#include "Translate/Rewrites/Rewrites.h"

using namespace clang;
using namespace llvm;

namespace gpuport {
namespace {

std::optional<uint32_t> constantOf(const Expr *E, const ASTContext &Context) {
  Expr::EvalResult Value;
  if (E->isValueDependent() || !E->EvaluateAsInt(Value, Context))
    return std::nullopt;
  return Value.Val.getInt().extOrTrunc(32).getZExtValue();
}

/// Whether \p E is sure to differ among the lanes of a warp, as far as
/// constants show.
bool followsLane(const Expr *E, const ASTContext &Context, unsigned Depth = 4) {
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
           followsLane(Variable->getInit(), Context, Depth - 1);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return followsLane(Unary->getSubExpr(), Context, Depth);
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  if (!Binary)
    return false;
  bool Left = followsLane(Binary->getLHS(), Context, Depth);
  if (Binary->isAdditiveOp() || Binary->isEqualityOp())
    return Left || followsLane(Binary->getRHS(), Context, Depth);
  std::optional<uint32_t> Right = constantOf(Binary->getRHS(), Context);
  if (!Left || !Right)
    return false;
  switch (Binary->getOpcode()) {
  case BO_Rem:
    return true;
  case BO_And:
  case BO_LT:
  case BO_GE:
    return *Right % 32 != 0;
  case BO_LE:
  case BO_GT:
    return *Right % 32 != 31;
  default:
    return false;
  }
}

/// The calls in \p Arm that meet by a constant mask, by their name and mask.
std::map<std::pair<StringRef, uint32_t>, const CallExpr *>
meetingsIn(AstUnit &U, const Stmt *Arm) {
  std::map<std::pair<StringRef, uint32_t>, const CallExpr *> Found;
  analysis::forEach<CallExpr>(Arm, [&](const CallExpr *Call) {
    StringRef Name = nameOf(U.libraryCallee(*Call));
    if (Name.starts_with("__") && Name.ends_with("_sync") &&
        Call->getNumArgs() > 1)
      if (std::optional<uint32_t> Mask = constantOf(Call->getArg(0), U.Context))
        Found.try_emplace({Name, *Mask}, Call);
  });
  return Found;
}

} // namespace

void reportSplitWarps(AstUnit &U) {
  for (auto [If, Function] : U.all<IfStmt>()) {
    if (!If->getElse() || !If->getCond() || !runsOnDevice(Function) ||
        !followsLane(If->getCond(), U.Context))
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

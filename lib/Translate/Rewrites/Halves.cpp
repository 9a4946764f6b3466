// CUDA compares pairs of halves as true only if both members compare so. HIP's
// !=, <= and >= are true if either does, and ROCm 6.4's orderings of bfloat16
// pairs mix the members up. HIP's <= and >= of single halves are true of a NaN.
// CUDA converts a half to an integer with saturation, and HIP as C++ converts
// a float.

#include "Translate/AstUnit.h"
#include "Translate/Rewrites/Rewrites.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace llvm;

namespace gpuport {

void portPairComparisons(AstUnit &U) {
  for (auto [Call, Function] : U.all<CXXOperatorCallExpr>()) {
    if (!Call->isComparisonOp() || Call->getOperator() == OO_EqualEqual ||
        !Call->getDirectCallee() || U.isUsers(*Call->getDirectCallee()))
      continue;
    StringRef Type = nameOf(Call->getArg(0)->getType()->getAsRecordDecl());
    OverloadedOperatorKind Kind = Call->getOperator();
    bool OrEqual = Kind == OO_LessEqual || Kind == OO_GreaterEqual;
    bool IsSingle = Type == "__half" && OrEqual;
    if (!IsSingle && Type != "__nv_bfloat162" &&
        (Type != "__half2" || !(OrEqual || Kind == OO_ExclaimEqual)))
      continue;
    SourceLocation Sign = Call->getOperatorLoc();
    // The same text may stand for other types too.
    if (IsSingle || (Function && Function->getTemplateInstantiationPattern()) ||
        (Sign.isMacroID() &&
         !U.Context.getSourceManager().isMacroArgExpansion(Sign)))
      U.wrap(*Call->getArg(0), "gpuport::comparable(", ")");
    else
      U.wrap(*Call->getArg(0), "gpuport::both_members(", ")");
  }
}

void portHalfConversions(AstUnit &U) {
  for (auto [Call, Function] : U.all<CXXMemberCallExpr>()) {
    const auto *Conversion =
        dyn_cast_if_present<CXXConversionDecl>(Call->getMethodDecl());
    if (Conversion && !U.isUsers(*Conversion) &&
        Call->getType()->isIntegerType() && !Call->getType()->isBooleanType() &&
        is_contained({"__half", "__nv_bfloat16"},
                     nameOf(Conversion->getParent())))
      U.wrap(*Call->getImplicitObjectArgument(), "gpuport::saturating(", ")");
  }
}

} // namespace gpuport

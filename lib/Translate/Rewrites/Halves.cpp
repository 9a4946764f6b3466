// CUDA compares pairs of halves as true only if both members compare so. HIP's
// != is true if either does, and ROCm 6.4's orderings of bfloat16 pairs mix the
// members up.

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
    if (Type != "__nv_bfloat162" &&
        (Type != "__half2" || Call->getOperator() != OO_ExclaimEqual))
      continue;
    SourceLocation Sign = Call->getOperatorLoc();
    // The same text may stand for other types too.
    if ((Function && Function->getTemplateInstantiationPattern()) ||
        (Sign.isMacroID() &&
         !U.Context.getSourceManager().isMacroArgExpansion(Sign)))
      U.report(Sign, checks::Differs, Severity::Warning,
               "HIP compares pairs of 16-bit floats otherwise than CUDA",
               "compare the members one by one");
    else
      U.wrap(*Call->getArg(0), "gpuport::both_members(", ")");
  }
}

} // namespace gpuport

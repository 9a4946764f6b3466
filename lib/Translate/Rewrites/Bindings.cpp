// CUDA's vectors are plain structs, so a structured binding takes them apart.
// Before ROCm 7 HIP's have one member, a union, and need a tuple's protocol.

#include "Translate/AstUnit.h"
#include "Translate/Rewrites/Rewrites.h"

using namespace clang;

namespace gpuport {

void portBindings(AstUnit &U) {
  for (auto [Statement, Function] : U.all<DeclStmt>())
    if (const auto *Binding =
            dyn_cast<DecompositionDecl>(*Statement->decl_begin());
        Binding && Binding->getInit() && !Binding->isCXXForRangeDecl() &&
        Binding->getInitStyle() == VarDecl::CInit &&
        vectorRank(Binding->getType().getNonReferenceType()) > 1)
      U.wrap(U.span(Binding->getInit()->getSourceRange()), "gpuport::bindable(",
             ")");
}

} // namespace gpuport

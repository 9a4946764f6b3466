// cuBLAS still takes a data type where its Ex functions ask what to compute in.
// hipBLAS takes only a compute type.

#include "Translate/AstUnit.h"
#include "Translate/Rewrites/Rewrites.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using namespace llvm;

namespace gpuport {

void portComputeTypes(AstUnit &U) {
  static const Regex DataType("^CUDA_[RC]_(16F|32F|64F|32I)$");
  for (auto [Call, Function] : U.all<CallExpr>()) {
    const FunctionDecl *Callee = U.libraryCallee(*Call);
    if (!nameOf(Callee).starts_with("cublasGemm"))
      continue;
    for (auto [Parameter, Argument] :
         zip(Callee->parameters(), Call->arguments()))
      if (const auto *Name =
              dyn_cast<DeclRefExpr>(Argument->IgnoreParenImpCasts());
          Name && nameOf(Parameter) == "computeType" &&
          DataType.match(nameOf(Name->getDecl())))
        U.replace(
            U.span(Name->getSourceRange()),
            ("HIPBLAS_COMPUTE_" + nameOf(Name->getDecl()).take_back(3)).str());
  }
}

} // namespace gpuport

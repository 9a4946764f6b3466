// cudaMemPrefetchAsync and cudaMemAdvise take a device's number up to CUDA 12,
// as HIP does, and a location from CUDA 13. The support code takes both; a call
// known to have the older form does not need it.

#include "Translate/ApiMap.h"
#include "Translate/AstUnit.h"
#include "Translate/Rewrites/Rewrites.h"

using namespace clang;
using namespace llvm;

namespace gpuport {

void portManagedHints(AstUnit &U) {
  for (auto [Call, Function] : U.all<CallExpr>()) {
    const FunctionDecl *Callee = U.libraryCallee(*Call);
    if (!is_contained({"cudaMemPrefetchAsync", "cudaMemAdvise"},
                      nameOf(Callee)))
      continue;
    if (none_of(Callee->parameters(), [](const ParmVarDecl *Param) {
          return Param->getType()->isRecordType();
        }))
      U.replace(U.calleeName(*Call), findApiName(Callee->getName())->Hip.str());
  }
}

} // namespace gpuport

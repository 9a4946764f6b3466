// The overloads of atomic functions that HIP lacks.

#include "Translate/AstUnit.h"
#include "Translate/Rewrites/Rewrites.h"

using namespace clang;
using namespace llvm;

namespace gpuport {

void portAtomics(AstUnit &U) {
  for (auto [Call, Function] : U.all<CallExpr>()) {
    const FunctionDecl *Callee = U.libraryCallee(*Call);
    StringRef Name = nameOf(Callee);
    if (!Name.consume_front("atomic") || Callee->getNumParams() < 2)
      continue;
    Name.consume_back("_block");
    QualType Cell = Callee->getParamDecl(0)->getType()->getPointeeType();
    if (Cell.isNull())
      continue;
    bool IsMissing =
        (Name == "Add" && Cell->isRecordType()) ||
        (Name == "CAS" && Cell->isSpecificBuiltinType(BuiltinType::UShort)) ||
        (is_contained({"And", "Or", "Xor"}, Name) &&
         Cell->isSpecificBuiltinType(BuiltinType::LongLong));
    if (IsMissing)
      U.replace(U.calleeName(*Call), "gpuport::atomic_" + Name.lower());
  }
}

} // namespace gpuport

// Vectors of 32 bytes are aligned to 16 in CUDA and to 32 in HIP, so a struct
// that holds one may be laid out otherwise.

#include "Translate/AstUnit.h"
#include "Translate/Rewrites/Rewrites.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;
using namespace llvm;

namespace gpuport {

void reportLayouts(AstUnit &U) {
  constexpr uint64_t Bits = 256;
  for (const NamedDecl *D : U.declarations()) {
    const auto *Field = dyn_cast<FieldDecl>(D);
    if (!Field || Field->getParent()->isDependentContext() ||
        Field->getParent()->isInvalidDecl() ||
        !Field->getParent()->isCompleteDefinition())
      continue;
    QualType Type = U.Context.getBaseElementType(Field->getType());
    if (Type->isReferenceType() || !vectorRank(Type) ||
        U.Context.getTypeSize(Type) != Bits)
      continue;
    CharUnits Size = U.Context.getASTRecordLayout(Field->getParent()).getSize();
    if (U.Context.getFieldOffset(Field) % Bits || U.Context.toBits(Size) % Bits)
      U.report(Field->getLocation(), checks::Differs, Severity::Warning,
               "HIP aligns '" + nameOf(Field) +
                   "' to 32 bytes and CUDA to 16, so the struct grows from "
                   "its " +
                   Twine(Size.getQuantity()) + " bytes",
               "this matters if files or other code rely on the layout: then "
               "use an array of four elements");
  }
}

} // namespace gpuport

// CUDA's vectors are plain structs, HIP's have constructors. So a list must
// give every component, in order, in braces of its own: float4{x} would
// otherwise fill all four, and {x, y} not compile. HIP also lacks the
// conversions between uint3, dim3 and the built-in indices.

#include "Translate/AstUnit.h"
#include "Translate/Rewrites/Rewrites.h"
#include "Translate/TypeNames.h"

using namespace clang;
using namespace llvm;

namespace gpuport {
namespace {

bool isWritten(const Expr *Element) {
  return Element && !isa<ImplicitValueInitExpr>(Element);
}

std::string zeros(unsigned Count, StringRef Before, StringRef After) {
  std::string Text;
  while (Count--)
    Text += (Before + "0" + After).str();
  return Text;
}

/// Turns {.y = 1} into {0, 1}. C++ has designators in order of declaration.
void dropDesignators(AstUnit &U, const InitListExpr &Written) {
  unsigned Next = 0;
  for (const Expr *Element : Written.inits()) {
    const auto *Designated = dyn_cast<DesignatedInitExpr>(Element);
    const FieldDecl *Field =
        Designated ? Designated->getDesignator(0)->getFieldDecl() : nullptr;
    Site Whole = U.span(Element->getSourceRange());
    Site Value =
        Field ? U.span(Designated->getInit()->getSourceRange()) : Site();
    if (Whole && Value && Field->getFieldIndex() >= Next) {
      U.replace({Whole.File, {Whole.Range.Begin, Value.Range.Begin}},
                zeros(Field->getFieldIndex() - Next, "", ", "));
      Next = Field->getFieldIndex();
    }
    ++Next;
  }
}

void completeList(AstUnit &U, const InitListExpr &List, unsigned Rank) {
  auto Given = to_vector(make_filter_range(List.inits(), isWritten));
  if (Given.empty() || Given[0]->getType()->isRecordType())
    return;
  unsigned Missing =
      Rank - 1 - (find(List.inits(), Given.back()) - List.inits().begin());
  const InitListExpr *Written = List.getSyntacticForm();
  if (Written)
    dropDesignators(U, *Written);
  Site Elements =
      U.span({Given.front()->getBeginLoc(), Given.back()->getEndLoc()});
  bool HasBraces = Written != nullptr;
  // Braces from a macro's body are completed there, not in its arguments.
  if (Site Body = HasBraces && List.getRBraceLoc().isMacroID()
                      ? U.token(List.getRBraceLoc())
                      : Site();
      Body && (!Elements || Elements.File != Body.File ||
               Elements.Range.Begin > Body.Range.Begin))
    Elements = {Body.File,
                {U.token(List.getLBraceLoc()).Range.End, Body.Range.Begin}};
  // Empty braces suit every type that a template may put in the vector's place.
  const auto *Only = dyn_cast<IntegerLiteral>(Given[0]->IgnoreParenImpCasts());
  if (HasBraces && Given.size() == 1 && Only && Only->getValue().isZero() &&
      !isa<DesignatedInitExpr>(Written->getInit(0)) && Elements &&
      Elements.text() == "0")
    return U.replace(Elements, "");
  // The constructor from one value is explicit.
  bool NeedsName =
      Rank == 1 && !isa_and_nonnull<ExplicitCastExpr>(U.parent(&List));
  std::string Open = HasBraces ? "" : "{", Close = HasBraces ? "" : "}";
  if (NeedsName) {
    Open =
        typeName(List.getType().getCanonicalType().getUnqualifiedType()) + "(";
    Close = ")";
  }
  if (!Elements && (Missing || !Open.empty()))
    return U.unported(
        List.getBeginLoc(),
        "this vector's initializer must be completed for HIP, but "
        "macros spell it in parts",
        "give every component, in braces");
  U.wrap(Elements, Open, zeros(Missing, ", ", "") + Close);
}

bool isBuiltinIndex(QualType Type) {
  return nameOf(Type->getAsRecordDecl()).starts_with("__cuda_builtin_");
}

} // namespace

void portVectorInitializers(AstUnit &U) {
  for (auto [List, Function] : U.all<InitListExpr>())
    if (unsigned Rank =
            List->isSemanticForm() ? vectorRank(List->getType()) : 0)
      completeList(U, *List, Rank);
}

void portIndexConversions(AstUnit &U) {
  for (auto [Call, Function] : U.all<CXXMemberCallExpr>()) {
    const Expr *Source = Call->getImplicitObjectArgument();
    if (isa_and_nonnull<CXXConversionDecl>(Call->getMethodDecl()) &&
        vectorRank(Call->getType()) == 3 &&
        !U.isUsers(*Call->getMethodDecl()) &&
        (isBuiltinIndex(Source->getType()) ||
         nameOf(Source->getType()->getAsRecordDecl()) == "dim3"))
      U.wrap(*Source, "gpuport::to_uint3(", ")");
  }
  for (auto [Construction, Function] : U.all<CXXConstructExpr>())
    if (nameOf(Construction->getConstructor()->getParent()) == "dim3" &&
        Construction->getNumArgs() == 1 &&
        vectorRank(Construction->getArg(0)->getType()) == 3)
      U.wrap(*Construction->getArg(0), "gpuport::to_dim3(", ")");
}

} // namespace gpuport

// CUDA's vectors are plain structs, HIP's have constructors. So a list must
// give every component, in order, in braces of its own: float4{x} would
// otherwise fill all four, and {x, y} not compile. HIP also lacks the
// conversions between uint3, dim3 and the built-in indices.

#include "Translate/AstUnit.h"
#include "Translate/Rewrites/Rewrites.h"
#include "Translate/TypeNames.h"
#include "clang/Basic/SourceManager.h"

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

/// Whether the text of \p List may initialize other types too: those of other
/// instances of a template, or of other uses of a macro.
bool mayVary(AstUnit &U, const InitListExpr &List,
             const FunctionDecl *Function) {
  const SourceManager &Sources = U.Context.getSourceManager();
  auto Start = [&](const InitListExpr &Each) {
    return Sources.getSpellingLoc(Each.getBeginLoc());
  };
  QualType Type = List.getType();
  bool IsNamed = !Type->getAs<DecltypeType>() &&
                 !Type->getAs<TemplateSpecializationType>() &&
                 !(Type->getAs<TypedefType>() &&
                   U.isUsers(*Type->getAs<TypedefType>()->getDecl()));
  if (Type->getAs<SubstTemplateTypeParmType>() ||
      (Function && Function->getTemplateInstantiationPattern() && !IsNamed))
    return true;
  return List.getSyntacticForm() && isGeneric(List, Function) &&
         any_of(U.all<InitListExpr>(), [&](InFunction<InitListExpr> Other) {
           return Other.Node->getSyntacticForm() &&
                  Start(*Other.Node) == Start(List) &&
                  !U.Context.hasSameUnqualifiedType(Other.Node->getType(),
                                                    Type);
         });
}

/// How the type that \p List initializes can be named beside it. Empty if the
/// list stands where its type is not written.
std::string typeBeside(AstUnit &U, const InitListExpr &List) {
  auto Is = [&](const Expr *Init) {
    return Init && (Init->IgnoreImplicit() == &List ||
                    Init->IgnoreImplicit() == List.getSyntacticForm());
  };
  auto TypeOf = [&](SourceLocation Name) {
    return ("decltype(" + U.token(Name).text() + ")").str();
  };
  for (const NamedDecl *D : U.declarations()) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    const auto *Field = dyn_cast<FieldDecl>(D);
    if (((Variable && Is(Variable->getInit())) ||
         (Field && Is(Field->getInClassInitializer()))) &&
        U.token(D->getLocation()))
      return TypeOf(D->getLocation());
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(D))
      for (const CXXCtorInitializer *Each : Constructor->inits())
        if (Each->isMemberInitializer() && Is(Each->getInit()))
          return ("decltype(this->" + Each->getMember()->getName() + ")").str();
  }
  return "";
}

/// Leaves it to support code, which sees the type, to complete \p List.
void completeByType(AstUnit &U, const InitListExpr &List, Site Elements) {
  const InitListExpr *Written = List.getSyntacticForm();
  Site Open = U.token(List.getLBraceLoc()),
       Close = U.token(List.getRBraceLoc());
  auto IsDesignated = [](const Expr *E) { return isa<DesignatedInitExpr>(E); };
  if (Written ? !Open || !Close || any_of(Written->inits(), IsDesignated)
              : !Elements || count_if(List.inits(), isWritten) > 1)
    return U.unported(List.getBeginLoc(),
                      "this initializes a vector in one instance, and HIP's "
                      "vectors need every component",
                      "make the value in a function with an overload for each "
                      "vector type");
  if (!Written)
    return U.wrap(Elements, "gpuport::braces(", ")");

  const Stmt *Outer = U.parent(&List) ? U.parent(&List) : U.parent(Written);
  const TypeSourceInfo *Type = nullptr;
  if (const auto *Cast = dyn_cast_if_present<CXXFunctionalCastExpr>(Outer))
    Type = Cast->getTypeInfoAsWritten();
  else if (const auto *Literal =
               dyn_cast_if_present<CompoundLiteralExpr>(Outer))
    Type = Literal->getTypeSourceInfo();
  else if (const auto *New = dyn_cast_if_present<CXXNewExpr>(Outer))
    Type = New->getAllocatedTypeSourceInfo();
  Site Named;
  if (Type) {
    // In a macro, its parameter names the type where the braces are.
    SourceRange Range = Type->getTypeLoc().getSourceRange();
    const SourceManager &Sources = U.Context.getSourceManager();
    bool IsParameter = Sources.isMacroArgExpansion(Range.getBegin()) &&
                       !Sources.isMacroArgExpansion(List.getLBraceLoc());
    Named = IsParameter
                ? U.token(Sources.getImmediateExpansionRange(Range.getBegin())
                              .getBegin())
                : U.span(Range);
  }
  std::string Name = Named ? Named.text().str() : typeBeside(U, List);
  if (Named && isa<CXXFunctionalCastExpr>(Outer)) {
    U.wrap(Named, "gpuport::braced<", ">");
    U.replace(Open, "(");
    U.replace(Close, ")");
  } else if (!Name.empty()) {
    U.replace(Open, "{gpuport::braced<" + Name + ">(");
    U.replace(Close, ")}");
  } else {
    U.replace(Open, "gpuport::braces(");
    U.replace(Close, ")");
  }
}

/// Whether every type that the text of \p List initializes is zero when its
/// braces are empty.
bool emptyMeansZero(AstUnit &U, const InitListExpr &List) {
  const SourceManager &Sources = U.Context.getSourceManager();
  auto Differs = [&](const Expr *Other, SourceLocation Brace) {
    const CXXRecordDecl *Class = Other->getType()->getAsCXXRecordDecl();
    return Class && Class->hasDefinition() &&
           !Class->hasTrivialDefaultConstructor() &&
           Sources.getSpellingLoc(Brace) ==
               Sources.getSpellingLoc(List.getLBraceLoc());
  };
  return none_of(U.all<InitListExpr>(),
                 [&](auto Other) {
                   return Differs(Other.Node, Other.Node->getLBraceLoc());
                 }) &&
         none_of(U.all<CXXConstructExpr>(), [&](auto Other) {
           return Differs(Other.Node,
                          Other.Node->getParenOrBraceRange().getBegin());
         });
}

void completeList(AstUnit &U, const InitListExpr &List, unsigned Rank,
                  const FunctionDecl *Function) {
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
      Elements.text() == "0" && emptyMeansZero(U, List))
    return U.replace(Elements, "");
  if ((Missing || Rank == 1 || !HasBraces) && mayVary(U, List, Function))
    return completeByType(U, List, Elements);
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
      completeList(U, *List, Rank, Function);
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

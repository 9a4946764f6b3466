// nvcc warns of a narrowing conversion in braces; Clang refuses it. The port
// gets a cast, or a pragma where no one cast would do or many would be needed.

#include "Translate/AstUnit.h"
#include "Translate/Rewrites/Rewrites.h"
#include "Translate/TypeNames.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace llvm;

namespace gpuport {
namespace {

constexpr size_t MaxCastsInFile = 12;
constexpr char Pragma[] =
    "#pragma clang diagnostic ignored \"-Wc++11-narrowing\"";

bool holdsAllOf(const ASTContext &Context, QualType To, QualType From) {
  unsigned ToBits = Context.getIntWidth(To),
           FromBits = Context.getIntWidth(From);
  bool ToSigned = To->isSignedIntegerOrEnumerationType();
  if (ToSigned == From->isSignedIntegerOrEnumerationType())
    return ToBits >= FromBits;
  return ToSigned && ToBits > FromBits;
}

bool narrows(const ASTContext &Context, const ImplicitCastExpr &Cast) {
  const Expr *Source = Cast.getSubExpr();
  QualType From = Source->getType(), To = Cast.getType();
  if (Source->isValueDependent())
    return false;
  switch (Cast.getCastKind()) {
  case CK_FloatingToIntegral:
  case CK_FloatingToBoolean:
    return true;
  case CK_FloatingCast:
    return Context.getFloatingTypeOrder(From, To) > 0 &&
           !Source->isCXX11ConstantExpr(Context);
  case CK_IntegralToFloating: {
    std::optional<APSInt> Value = Source->getIntegerConstantExpr(Context);
    return !Value || APFloat(Context.getFloatTypeSemantics(To))
                             .convertFromAPInt(*Value, Value->isSigned(),
                                               APFloat::rmNearestTiesToEven) !=
                         APFloat::opOK;
  }
  case CK_IntegralCast:
  case CK_IntegralToBoolean: {
    std::optional<APSInt> Value = Source->getIntegerConstantExpr(Context);
    if (!Value)
      return !holdsAllOf(Context, To, From);
    APSInt Converted(Value->extOrTrunc(Context.getIntWidth(To)),
                     !To->isSignedIntegerOrEnumerationType());
    return !APSInt::isSameValue(Converted, *Value);
  }
  default:
    return false;
  }
}

class NarrowingFinder {
public:
  explicit NarrowingFinder(AstUnit &U) : U(U) {}

  void check(const Expr *Element, const FunctionDecl *Function) {
    if (const auto *Constant = dyn_cast_or_null<ConstantExpr>(Element))
      Element = Constant->getSubExpr();
    if (const auto *Temporary =
            dyn_cast_or_null<MaterializeTemporaryExpr>(Element))
      Element = Temporary->getSubExpr();
    const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(Element);
    if (!Cast || !narrows(U.Context, *Cast))
      return;
    SourceLocation Loc =
        U.Context.getSourceManager().getFileLoc(Cast->getBeginLoc());
    FileNotes *File = U.token(Loc).File;
    if (!File)
      return;
    if (isGeneric(*Cast, Function) || !U.span(Cast->getSourceRange()))
      File->OpeningLines.insert(Pragma);
    else
      Casts[File].push_back(Cast);
  }

  void finish() {
    for (auto &[File, Found] : Casts)
      if (Found.size() > MaxCastsInFile || File->OpeningLines.contains(Pragma))
        File->OpeningLines.insert(Pragma);
      else
        for (const ImplicitCastExpr *Cast : Found)
          U.wrap(
              *Cast,
              "static_cast<" +
                  typeName(
                      Cast->getType().getCanonicalType().getUnqualifiedType()) +
                  ">(",
              ")");
  }

private:
  AstUnit &U;
  std::map<FileNotes *, std::vector<const ImplicitCastExpr *>> Casts;
};

} // namespace

void portNarrowing(AstUnit &U) {
  NarrowingFinder Finder(U);
  // HIP's vectors have constructors that convert for themselves.
  for (auto [List, Function] : U.all<InitListExpr>())
    if (List->isSemanticForm() && !vectorRank(List->getType()))
      for (const Expr *Element : List->inits())
        Finder.check(Element, Function);
  for (auto [Construction, Function] : U.all<CXXConstructExpr>())
    if (Construction->isListInitialization())
      for (const Expr *Argument : Construction->arguments())
        Finder.check(Argument, Function);
  for (auto [Label, Function] : U.all<CaseStmt>())
    Finder.check(Label->getLHS(), Function);
  Finder.finish();
}

} // namespace gpuport

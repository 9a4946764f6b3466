// Maths that nvcc offers more widely than HIP: min and max for every type on
// the host and for mixed types anywhere, functions such as rsqrt on the host,
// overloads for float, and __ffs and shuffles for arguments that convert.

#include "Analysis/UserCode.h"
#include "Translate/AstUnit.h"
#include "Translate/Rewrites/Rewrites.h"
#include "Translate/TypeNames.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using namespace llvm;

namespace gpuport {
namespace {

constexpr llvm::StringLiteral DeviceOnlyInHip[] = {
    "rsqrt",      "rcbrt",  "sinpi",   "cospi", "sincospi",
    "normcdfinv", "erfinv", "erfcinv", "erfcx", "normcdf"};

/// HIP has these and the above for double only, unless an 'f' follows.
constexpr llvm::StringLiteral DoubleOnlyInHip[] = {
    "exp10",         "j0",           "j1", "jn", "y0", "y1", "yn",
    "cyl_bessel_i0", "cyl_bessel_i1"};

/// Whether \p Name is one of std's overloads that <math.h> makes global. nvcc
/// includes that header, and HIP only <cmath>.
bool comesFromMathH(const AstUnit &U, const DeclRefExpr &Name) {
  const auto *Import = dyn_cast<UsingShadowDecl>(Name.getFoundDecl());
  return Import &&
         Import->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
         Name.getDecl()->isInStdNamespace() &&
         U.Context.getSourceManager()
             .getFilename(Import->getLocation())
             .ends_with("/math.h");
}

QualType writtenType(const Expr *Argument) {
  return Argument->IgnoreImpCasts()
      ->getType()
      .getCanonicalType()
      .getUnqualifiedType();
}

/// nvcc takes such a value for an int. On the device, HIP keeps its type, or
/// beside an int makes it a double.
bool isSmallInteger(const AstUnit &U, const Expr *Argument) {
  return U.Context.isPromotableIntegerType(writtenType(Argument));
}

/// Whether the types in \p Call may be others in another instance or build, as
/// with `typedef float real`.
bool mayVary(const CallExpr &Call, const FunctionDecl *Caller) {
  bool Varies = isGeneric(Call, Caller);
  for (const Expr *Argument : Call.arguments())
    analysis::forEach<Expr>(Argument, [&](const Expr *Part) {
      if (!isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr, ExplicitCastExpr>(
              Part) ||
          !Part->getType()->isArithmeticType())
        return;
      const auto *Variable = dyn_cast_if_present<DeclaratorDecl>(
          Part->getReferencedDeclOfCallee());
      if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Part))
        Variable = analysis::variableOf(Element->getBase());
      const auto *Alias = Part->getType()->getAs<TypedefType>();
      Varies |= (Alias && analysis::isUserCode(Alias->getDecl())) ||
                (Variable && Variable->getTypeSpecStartLoc().isMacroID());
    });
  return Varies;
}

/// Whether HIP's min and max give what CUDA's did for this call.
bool hipAgrees(const AstUnit &U, const CallExpr &Call,
               const FunctionDecl *Caller) {
  QualType Left = writtenType(Call.getArg(0)),
           Right = writtenType(Call.getArg(1));
  if (runsOnDevice(Caller) && any_of(Call.arguments(), [&](const Expr *Each) {
        return isSmallInteger(U, Each);
      }))
    return false;
  if (!runsOnHost(Caller) && Left == Right)
    return true;
  auto IsInt = [&](QualType Type) {
    return Type == U.Context.IntTy || U.Context.isPromotableIntegerType(Type);
  };
  return IsInt(Left) && IsInt(Right) &&
         Call.getType()->isSpecificBuiltinType(BuiltinType::Int);
}

/// std::min takes references, which a constant member may have no address for.
bool namesStaticMember(const Expr *Argument) {
  const auto *Name = dyn_cast<DeclRefExpr>(Argument->IgnoreParenImpCasts());
  return Name && Name->getDecl()->isCXXClassMember();
}

void portMinMax(AstUnit &U, const CallExpr &Call, const FunctionDecl *Caller,
                StringRef Name) {
  Site Where = U.calleeName(Call);
  if (!Where || hipAgrees(U, Call, Caller))
    return U.keep(Where);
  QualType Result = Call.getType().getCanonicalType();
  if (Result == U.Context.IntTy && !mayVary(Call, Caller)) {
    for (const Expr *Argument : Call.arguments())
      if (isSmallInteger(U, Argument))
        U.wrap(*Argument, "int(", ")");
    return U.keep(Where);
  }
  // Where the types may vary, the map's support code serves them all.
  if (mayVary(Call, Caller) ||
      (Result->isIntegerType() &&
       (runsOnDevice(Caller) || any_of(Call.arguments(), namesStaticMember))))
    return U.replace(Where, ("gpuport::" + Name).str());
  if (Result->isRealFloatingType())
    return U.replace(Where, "f" + Name.str() +
                                (Result == U.Context.FloatTy ? "f" : ""));
  std::string Standard = "std::" + Name.str();
  if (writtenType(Call.getArg(0)) != Result ||
      writtenType(Call.getArg(1)) != Result)
    Standard += "<" + typeName(Result) + ">";
  U.replace(Where, Standard);
  Where.File->Headers.insert("algorithm");
}

/// Whether the text of the exponent of \p Call is a number's integer exponent
/// in every instance and expansion, and nothing else.
bool isAlwaysExponent(AstUnit &U, const CallExpr &Call) {
  const SourceManager &Sources = U.Context.getSourceManager();
  SourceLocation Exponent = Call.getArg(1)->getBeginLoc();
  if (Sources.isMacroArgExpansion(Exponent) &&
      !Sources.isMacroArgExpansion(Call.getRParenLoc()))
    return false;
  return all_of(U.all<CallExpr>(), [&](InFunction<CallExpr> Each) {
    const CallExpr &Other = *Each.Node;
    return Sources.getSpellingLoc(Other.getRParenLoc()) !=
               Sources.getSpellingLoc(Call.getRParenLoc()) ||
           Other.isTypeDependent() ||
           (Other.getNumArgs() == 2 &&
            writtenType(Other.getArg(0))->isArithmeticType() &&
            writtenType(Other.getArg(1))->isIntegerType());
  });
}

/// nvcc raises a float to an int's power in double, and HIP in float.
void portPower(AstUnit &U, const CallExpr &Call, const FunctionDecl *Caller) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (U.isUsers(*Callee) || Callee->getNumParams() != 2 ||
      Callee->getParamDecl(0)->getType() != U.Context.FloatTy ||
      Callee->getParamDecl(1)->getType() != U.Context.IntTy)
    return;
  if (isGeneric(Call, Caller) && !isAlwaysExponent(U, Call)) {
    if (Site Name =
            U.span(Call.getCallee()->IgnoreParenImpCasts()->getSourceRange()))
      return U.replace(Name, "gpuport::promoting_pow");
    return U.unported(Call.getBeginLoc(),
                      "pow of a float and an int is a double in CUDA and a "
                      "float in HIP",
                      "make the exponent a double");
  }
  const Expr &Exponent = *Call.getArg(1);
  Site Where = U.span(Exponent.getSourceRange());
  if (Where && Where.text().ltrim("0123456789").empty() &&
      !Where.text().starts_with("0"))
    U.wrap(Where, "", ".0");
  else
    U.wrap(Exponent, "double(", ")");
}

/// CUDA shuffles a small integer as an int, and the port's shuffle keeps types.
void portShuffledValue(AstUnit &U, const CallExpr &Call,
                       const FunctionDecl *Caller, bool HasMask) {
  if (const Expr *Value = Call.getArg(HasMask); isSmallInteger(U, Value))
    U.wrap(*Value, mayVary(Call, Caller) ? "+(" : "int(", ")");
}

/// HIP overloads __ffs by sign, so any other argument type is ambiguous.
void portFindFirstSet(AstUnit &U, const CallExpr &Call, bool IsWide) {
  QualType Given = writtenType(Call.getArg(0));
  const ASTContext &Types = U.Context;
  bool Fits =
      IsWide ? Given == Types.LongLongTy || Given == Types.UnsignedLongLongTy
             : Given == Types.IntTy || Given == Types.UnsignedIntTy ||
                   Types.isPromotableIntegerType(Given);
  if (!Fits)
    U.wrap(*Call.getArg(0), IsWide ? "(long long)(" : "(int)(", ")");
}

bool lacksOverloads(StringRef Name) {
  return is_contained(DeviceOnlyInHip, Name) ||
         is_contained(DoubleOnlyInHip, Name);
}

/// Gives HIP the overloads that nvcc has for the function named at \p Loc,
/// which serves whatever types the text stands for.
void addOverloads(AstUnit &U, SourceLocation Loc, StringRef Name) {
  Site Where = U.token(Loc);
  if (Name == "sincospi")
    U.replace(Where, "gpuport::any_sincospi");
  else if (Where)
    Where.File->OpeningLines.insert(
        formatv("using gpuport::all_{0}::{0};", Name));
}

} // namespace

void portMath(AstUnit &U) {
  // A template that this unit does not instantiate.
  for (auto [Name, Function] : U.all<UnresolvedLookupExpr>())
    if (const IdentifierInfo *Word = Name->getName().getAsIdentifierInfo();
        Word && lacksOverloads(Word->getName()) &&
        !U.UserNames.contains(Word->getName()))
      addOverloads(U, Name->getNameLoc(), Word->getName());
  // A call that nothing below changes, as of std::min, is right as it is.
  for (auto [Name, Function] : U.all<DeclRefExpr>())
    if (is_contained({"min", "max"}, nameOf(Name->getDecl())))
      U.keep(U.token(Name->getLocation()));
    else if (runsOnHost(Function) && comesFromMathH(U, *Name))
      if (Site Where = U.token(Name->getLocation()))
        Where.File->Headers.insert("math.h");

  for (auto [Call, Function] : U.all<CallExpr>()) {
    StringRef Name = nameOf(U.libraryCallee(*Call));
    StringRef Double = Name;
    if (!is_contained(DeviceOnlyInHip, Double))
      Double.consume_back("f");
    bool WantsSuffix =
        lacksOverloads(Name) &&
        Call->getType()->isSpecificBuiltinType(BuiltinType::Float);
    std::string Exact = Name.str() + (WantsSuffix ? "f" : "");
    if ((Name == "min" || Name == "max") && Call->getNumArgs() == 2)
      portMinMax(U, *Call, Function, Name);
    else if (nameOf(Call->getDirectCallee()) == "pow" && runsOnDevice(Function))
      portPower(U, *Call, Function);
    else if (Name == "sincos" &&
             Call->getArg(0)->getType()->isSpecificBuiltinType(
                 BuiltinType::Float))
      U.replace(U.calleeName(*Call),
                mayVary(*Call, Function) ? "gpuport::any_sincos" : "sincosf");
    else if (lacksOverloads(Name) && mayVary(*Call, Function))
      addOverloads(U, Call->getCallee()->IgnoreParenImpCasts()->getExprLoc(),
                   Name);
    else if (Name == "sincospi" &&
             Call->getArg(0)->getType()->isSpecificBuiltinType(
                 BuiltinType::Float))
      U.replace(U.calleeName(*Call), "gpuport::any_sincospi");
    else if (Name == "__ffs" || Name == "__ffsll")
      portFindFirstSet(U, *Call, Name == "__ffsll");
    else if (Name.starts_with("__shfl") && Call->getNumArgs() >= 2)
      portShuffledValue(U, *Call, Function, Name.ends_with("_sync"));
    else if (is_contained(DeviceOnlyInHip, Double) && runsOnHost(Function))
      U.replace(U.calleeName(*Call), "gpuport::any_" + Exact);
    else if (WantsSuffix)
      U.replace(U.calleeName(*Call), Exact);
  }
}

} // namespace gpuport

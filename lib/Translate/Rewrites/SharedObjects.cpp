// nvcc runs no constructor for a __shared__ object, which Clang must be told by
// an attribute. It takes that only on an array, so a single object becomes an
// array of one and a reference.

#include "Translate/AstUnit.h"
#include "Translate/Rewrites/Rewrites.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using namespace llvm;

namespace gpuport {
namespace {

bool isEmpty(const CXXMethodDecl &Method) {
  const FunctionDecl *Pattern = Method.getTemplateInstantiationPattern();
  const FunctionDecl *Written = (Pattern ? Pattern : &Method)->getDefinition();
  const auto *Constructor = dyn_cast_if_present<CXXConstructorDecl>(Written);
  return !Method.isUserProvided() ||
         (Written && Written->hasTrivialBody() && Written->param_empty() &&
          !(Constructor &&
            any_of(Constructor->inits(),
                   std::mem_fn(&CXXCtorInitializer::isWritten))));
}

/// Whether making or destroying an object of \p Type takes any code. That of a
/// library's class may, in HIP, unless it is trivial.
bool takesCode(AstUnit &U, QualType Type) {
  const CXXRecordDecl *Class =
      U.Context.getBaseElementType(Type)->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() ||
      (Class->hasTrivialDefaultConstructor() && Class->hasTrivialDestructor()))
    return false;
  return !U.isUsers(*Class) || Class->isDynamicClass() ||
         (Class->getDestructor() && !isEmpty(*Class->getDestructor())) ||
         any_of(Class->ctors(),
                [](const CXXConstructorDecl *Each) {
                  return Each->isDefaultConstructor() && !isEmpty(*Each);
                }) ||
         any_of(Class->fields(),
                [&](const FieldDecl *Field) {
                  return Field->hasInClassInitializer() ||
                         takesCode(U, Field->getType());
                }) ||
         any_of(Class->bases(), [&](const CXXBaseSpecifier &Base) {
           return takesCode(U, Base.getType());
         });
}

SourceLocation semicolonAfter(AstUnit &U, const VarDecl &Variable) {
  for (auto [Declaration, Function] : U.all<DeclStmt>())
    if (is_contained(Declaration->decls(), &Variable))
      return Declaration->getEndLoc();
  std::optional<clang::Token> Next;
  for (SourceLocation At = Variable.getEndLoc();
       (Next = Lexer::findNextToken(At, U.Context.getSourceManager(),
                                    U.Context.getLangOpts())) &&
       Next->isNot(tok::eof);
       At = Next->getLocation())
    if (Next->is(tok::semi))
      return Next->getLocation();
  return {};
}

/// False if macros spell the declaration in parts.
bool makeArrayOfOne(AstUnit &U, const VarDecl &Variable) {
  const SourceManager &Sources = U.Context.getSourceManager();
  SourceLocation End = semicolonAfter(U, Variable), At = Variable.getLocation();
  // A macro that holds the whole declaration is changed in its body.
  bool IsParameter = End.isMacroID() && !Sources.isMacroArgExpansion(End) &&
                     Sources.isMacroArgExpansion(At);
  Site Name = U.token(
      IsParameter ? Sources.getImmediateExpansionRange(At).getBegin() : At);
  Site Semicolon = U.token(End);
  if (!Name || !Semicolon)
    return false;
  StringRef Suffix = IsParameter ? "##_object" : "_object";
  U.wrap(Name, "", (Suffix + "[1]").str());
  // Being constant, the reference is not copied into a lambda.
  U.wrap(Semicolon, "",
         formatv(" constexpr auto &{0} = {0}{1}[0];", Name.text(), Suffix));
  return true;
}

} // namespace

void portSharedObjects(AstUnit &U) {
  for (const NamedDecl *D : U.declarations()) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    if (!Variable || !Variable->hasAttr<CUDASharedAttr>() ||
        Variable->hasExternalStorage() || !takesCode(U, Variable->getType()))
      continue;
    // The declarators of one declaration share the edit before their type.
    Site Type =
        U.span({Variable->getTypeSpecStartLoc(), Variable->getLocation()});
    bool IsArray = Variable->getType()->isArrayType();
    if (!Type || (!IsArray && !makeArrayOfOne(U, *Variable))) {
      U.unported(Variable->getLocation(),
                 "HIP refuses a __shared__ object that has a constructor",
                 "declare it outside the macro, or give its type none");
      continue;
    }
    Site Start = U.span({Variable->getBeginLoc(), Variable->getLocation()});
    std::string Head = Start ? Start.text().str() : "";
    bool IsStatic =
        !Variable->isLocalVarDecl() || !Tokens(Head).find("static").empty();
    Type.Range.End = Type.Range.Begin;
    U.wrap(Type,
           std::string(IsStatic ? "" : "static ") +
               "__attribute__((loader_uninitialized)) ",
           "");
  }
}

} // namespace gpuport

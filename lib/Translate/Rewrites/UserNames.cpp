// Tells the user's names from the vendor's. A variable called cudaError stays
// as it is while the type of that name is renamed, and a name of the user's
// that HIP declares too is given another.

#include "Translate/ApiMap.h"
#include "Translate/AstUnit.h"
#include "Translate/Rewrites/Rewrites.h"
#include "Translate/TypeNames.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using namespace llvm;

namespace gpuport {
namespace {

bool isGlobal(const Decl &D) {
  return D.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
         !D.isTemplateParameter() && !isa<ParmVarDecl>(D);
}

bool collides(const NamedDecl &D) {
  // A member is always named through its object, which keeps it apart.
  if (isApiTarget(D.getName()) && !D.isCXXInstanceMember())
    return true;
  return any_of(findHipOnly(D.getName()), [&](const HipOnlyName &Hip) {
    if (Hip.Kind == NameKind::Macro)
      return true;
    if (const auto *Alias = dyn_cast<TypedefNameDecl>(&D))
      if (typeName(Alias->getUnderlyingType().getCanonicalType()) == Hip.Type)
        return false;
    // Functions of one name are overloads: see portCollidingOverloads.
    return isGlobal(D) && !isa<NamespaceAliasDecl, UsingDecl>(D) &&
           !(Hip.Kind == NameKind::Function && D.getAsFunction()) &&
           !(Hip.Kind == NameKind::Type && isa<FunctionDecl>(D) &&
             Hip.Type == Hip.Name);
  });
}

/// A name of NVIDIA's that the map does not know, as from cuDNN or NPP.
bool isUnknownVendorName(const NamedDecl &D) {
  static const Regex Prefixed("^(cu(da|dnn|blas|fft|sparse|solver|pti)?[A-Z]|"
                              "npp|nvml|nvjpeg|CUDNN_|CUBLASLT_|NVML_)");
  return isGlobal(D) && Prefixed.match(D.getName()) &&
         !findApiName(D.getName());
}

/// CUDA 12 defines cudaGetDeviceProperties as cudaGetDeviceProperties_v2.
bool isAliasOfKnownName(AstUnit &U, SourceLocation Loc) {
  const SourceManager &Sources = U.Context.getSourceManager();
  if (!Loc.isMacroID() ||
      !Sources.isInSystemHeader(Sources.getSpellingLoc(Loc)))
    return false;
  while (Sources.isMacroArgExpansion(Loc))
    Loc = Sources.getImmediateSpellingLoc(Loc);
  return Loc.isMacroID() && findApiName(Lexer::getImmediateMacroName(
                                Loc, Sources, U.Context.getLangOpts()));
}

} // namespace

void noteUserNames(AstUnit &U) {
  for (const std::string &Macro : U.UserNames)
    if (isApiTarget(Macro) ||
        (!StringRef(Macro).starts_with_insensitive("hip") &&
         any_of(findHipOnly(Macro), [](const HipOnlyName &Hip) {
           return Hip.Kind == NameKind::Macro;
         })))
      U.Collisions.insert(Macro);

  for (const NamedDecl *D : U.declarations()) {
    StringRef Name = nameOf(D);
    if (Name.empty() || isa<UsingDecl, UsingShadowDecl>(D))
      continue;
    if (!U.isUsers(*D)) {
      if (Site Redeclared = U.token(D->getLocation()))
        Redeclared.File->VendorUses.insert(Redeclared.Range.Begin);
      continue;
    }
    // A variable of such a name does not hide the namespace before "::".
    if (isa<NamespaceDecl>(D) || !is_contained({"cub", "cuda", "nvcuda"}, Name))
      U.UserNames.emplace(Name);
    if (collides(*D))
      U.Collisions.emplace(Name);
  }

  for (auto [Loc, Target] : U.references()) {
    StringRef Name = nameOf(Target);
    if (Name.empty() || U.isUsers(*Target))
      continue;
    if (!isGlobal(*Target)) {
      // The map's names are global, so this is none of them.
      if (Site Use = U.UserNames.contains(Name) && !findApiName(Name)
                         ? U.token(Loc)
                         : Site())
        Use.File->VendorUses.insert(Use.Range.Begin);
      continue;
    }
    if (Site Use = findApiName(Name) ? U.token(Loc) : Site())
      Use.File->VendorUses.insert(Use.Range.Begin);
    else if (isUnknownVendorName(*Target) && !isAliasOfKnownName(U, Loc))
      U.unported(Loc, "'" + Name + "' has no port", adviceFor(Name));
  }
}

} // namespace gpuport

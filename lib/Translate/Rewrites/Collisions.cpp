// Renames what the user declares and HIP's headers declare too: a constant
// MASK1, a wrapper hipMalloc, or the atomicMax for float that CUDA lacks.

#include "Translate/AstUnit.h"
#include "Translate/FilePort.h"
#include "Translate/Rewrites/Rewrites.h"
#include "Translate/TypeNames.h"

using namespace clang;
using namespace llvm;

namespace gpuport {
namespace {

std::string ownName(StringRef Name) { return ("my_" + Name.ltrim('_')).str(); }

bool redefinesHipOverload(AstUnit &U, const NamedDecl *D) {
  const auto *Function = dyn_cast<FunctionDecl>(D);
  if (!Function || !Function->getIdentifier() || Function->isTemplated() ||
      Function->isTemplateInstantiation() || !U.isUsers(*Function) ||
      !Function->getDeclContext()->getRedeclContext()->isTranslationUnit() ||
      U.Collisions.contains(Function->getName()))
    return false;
  std::string Types = parameterTypes(*Function);
  // nvcc lets a program have its own min(int, int); HIP has that one itself.
  if (is_contained({"min", "max"}, Function->getName()))
    return Types == "(int, int)";
  return any_of(findHipOnly(Function->getName()),
                [&](const HipOnlyName &Hip) { return Hip.Type == Types; });
}

} // namespace

/// Only the one overload is renamed, so that the others still reach HIP's.
void portCollidingOverloads(AstUnit &U) {
  for (const NamedDecl *D : U.declarations())
    if (redefinesHipOverload(U, D))
      U.replace(U.token(D->getLocation()), ownName(D->getName()));

  std::map<std::pair<FileNotes *, unsigned>, const NamedDecl *> Renamed;
  for (auto [Loc, Target] : U.references())
    if (redefinesHipOverload(U, Target)) {
      Site Use = U.token(Loc);
      Renamed[{Use.File, Use.Range.Begin}] = Target;
      U.replace(Use, ownName(Target->getName()));
    }
  if (Renamed.empty())
    return;
  for (auto [Loc, Target] : U.references()) {
    Site Use = U.token(Loc);
    if (Use && Renamed.contains({Use.File, Use.Range.Begin}) &&
        !redefinesHipOverload(U, Target))
      U.unported(Loc,
                 "this name means your '" + nameOf(Target) +
                     "' for some types and CUDA's for others, and HIP has both",
                 "delete your overload if HIP's does the same, and restore "
                 "the name");
  }
}

void portCollisions(FilePort &F) {
  if (F.Program.Collisions.empty())
    return;
  for (int I : F.Code.indices()) {
    const DirectiveLine *Line = F.Code.directiveOf(I);
    if (F.Code[I].isWord() && F.Program.Collisions.contains(F.Code[I].Text) &&
        !(Line && Line->Name == "include") && F.isFree(I) &&
        !F.Notes.VendorUses.contains(F.Code[I].Offset))
      F.replace(I, ownName(F.Code[I].Text));
  }
}

} // namespace gpuport

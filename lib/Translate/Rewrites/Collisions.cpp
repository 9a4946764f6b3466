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

/// Whether an earlier overload has the same parameters in HIP, where the
/// driver's status and the runtime's, for one, are a single type.
bool mergesWithOverload(const FunctionDecl &Function) {
  if (Function.isTemplated() || Function.isTemplateInstantiation())
    return false;
  auto Merges = [&](const NamedDecl *D) {
    const auto *Other = dyn_cast<FunctionDecl>(D);
    return Other && Other->getNumParams() == Function.getNumParams() &&
           Other->getFirstDecl()->getID() < Function.getFirstDecl()->getID() &&
           parameterTypes(*Other) != parameterTypes(Function) &&
           all_of(
               zip(Other->parameters(), Function.parameters()),
               [](auto Pair) {
                 auto [Theirs, Own] = Pair;
                 return portedTypeName(
                            Theirs->getType().getUnqualifiedType()) ==
                        portedTypeName(Own->getType().getUnqualifiedType());
               });
  };
  return any_of(Function.getDeclContext()->getRedeclContext()->lookup(
                    Function.getDeclName()),
                Merges);
}

/// A header may make a function __device__ only under __CUDACC__, so that a
/// unit of plain C++ cannot see why it is renamed.
bool isRenamedElsewhere(AstUnit &U, const FunctionDecl &Function) {
  Site Name = U.Earlier ? U.token(Function.getLocation()) : Site();
  if (!Name)
    return false;
  auto Known = U.Earlier->find(fileKey(Name.File->Path));
  return Known != U.Earlier->end() &&
         Known->second.Edits.replaces(Name.Range.Begin);
}

bool redefinesHipOverload(AstUnit &U, const NamedDecl *D) {
  const auto *Function = dyn_cast<FunctionDecl>(D);
  if (Function && Function->getIdentifier() && U.isUsers(*Function) &&
      !isa<CXXMethodDecl>(Function) && mergesWithOverload(*Function))
    return true;
  if (!Function || !Function->getIdentifier() || !U.isUsers(*Function) ||
      !Function->getDeclContext()->getRedeclContext()->isTranslationUnit() ||
      U.Collisions.contains(Function->getName()))
    return false;
  // Of templates, HIP has min and max for two values of one type on the device.
  if (const FunctionDecl *Pattern =
          Function->isTemplated() ? Function
                                  : Function->getTemplateInstantiationPattern())
    return is_contained({"min", "max"}, Function->getName()) &&
           (runsOnDevice(Pattern) || isRenamedElsewhere(U, *Pattern)) &&
           Pattern->getNumParams() == 2 &&
           Pattern->getParamDecl(0)->getType() ==
               Pattern->getParamDecl(1)->getType();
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

  auto PlaceOf = [&](SourceLocation Loc) {
    Site Use = U.token(Loc);
    return std::pair(Use.File, Use.Range.Begin);
  };
  std::vector<std::pair<SourceLocation, const NamedDecl *>> Uses;
  std::set<const IdentifierInfo *> Names;
  for (auto [Loc, Target] : U.references())
    if (redefinesHipOverload(U, Target)) {
      Uses.emplace_back(Loc, Target);
      Names.insert(Target->getIdentifier());
    }
  // The text of a template or a macro may mean other overloads as well.
  std::set<std::pair<FileNotes *, unsigned>> Shared;
  for (auto [Loc, Target] : U.references())
    if (Names.contains(Target->getIdentifier()) && U.token(Loc) &&
        !redefinesHipOverload(U, Target))
      Shared.insert(PlaceOf(Loc));

  for (auto [Loc, Target] : Uses) {
    if (!Shared.contains(PlaceOf(Loc))) {
      U.replace(U.token(Loc), ownName(Target->getName()));
    } else if (mergesWithOverload(*cast<FunctionDecl>(Target))) {
      U.report(Loc, checks::Differs, Severity::Warning,
               "two overloads of '" + nameOf(Target) +
                   "' take the same types in HIP, so this call now always "
                   "reaches the first of them",
               "if they differ, call '" + ownName(Target->getName()) +
                   "' where the second is meant");
    } else {
      U.replace(U.token(Loc), ownName(Target->getName()));
      U.unported(Loc,
                 "this call means several overloads of '" + nameOf(Target) +
                     "', and one was renamed, since HIP has its like already",
                 "delete that overload if the other does the same, and "
                 "restore the name");
    }
  }
}

/// HIP's header brings in <algorithm>, <array> and <thread>. Under `using
/// namespace std`, a global with one of their names must then be named in full.
void portStandardNames(AstUnit &U) {
  constexpr StringRef Brought[] = {
      "apply",     "array",    "begin",     "clamp",  "copy",    "count",
      "data",      "distance", "empty",     "end",    "equal",   "extent",
      "fill",      "find",     "generate",  "hash",   "merge",   "next",
      "partition", "prev",     "rank",      "ratio",  "ref",     "replace",
      "reverse",   "rotate",   "sample",    "search", "shuffle", "size",
      "sort",      "thread",   "transform", "tuple",  "unique"};
  if (none_of(U.declarations(), [](const NamedDecl *D) {
        const auto *Using = dyn_cast<UsingDirectiveDecl>(D);
        return Using && Using->getNominatedNamespace()->isStdNamespace();
      }))
    return;
  for (auto [Name, Function] : U.all<DeclRefExpr>()) {
    const ValueDecl *Target = Name->getDecl();
    // A call picks the right function by its arguments.
    const auto *Call = dyn_cast_if_present<CallExpr>(U.writtenParent(Name));
    bool IsCalled = isa<FunctionDecl>(Target) && Call &&
                    Call->getCallee()->IgnoreParenImpCasts() == Name;
    // A macro's text may mean another variable elsewhere, or be printed.
    if (IsCalled || Name->hasQualifier() || Name->getLocation().isMacroID() ||
        !is_contained(Brought, nameOf(Target)) || Target->isLocalExternDecl() ||
        !Target->getDeclContext()->getRedeclContext()->isTranslationUnit() ||
        !U.isUsers(*Target))
      continue;
    if (Site Use = U.token(Name->getLocation()))
      U.wrap(
          Use,
          StringRef(Use.File->Text).take_front(Use.Range.Begin).ends_with(":")
              ? " ::"
              : "::",
          "");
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

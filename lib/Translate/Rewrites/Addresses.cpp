// An API function that is passed by address must keep its type. HIP's may have
// more parameters, or overloads, so the port passes a function that calls it.

#include "Translate/ApiMap.h"
#include "Translate/AstUnit.h"
#include "Translate/Rewrites/Rewrites.h"
#include "Translate/Rewrites/StandIns.h"
#include "Translate/SupportCode.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using namespace llvm;

namespace gpuport {
namespace {

/// A function template \p Name that takes \p Count arguments as CUDA's did.
/// It calls CUDA's name, which Opening.cpp ports once the program is known.
std::string forwarder(const ApiName &Api, StringRef Name, unsigned Count) {
  std::vector<std::string> Types, Parameters, Arguments;
  for (unsigned I = 0; I < Count; ++I) {
    Types.push_back(formatv("typename T{0}", I));
    Parameters.push_back(formatv("T{0} a{0}", I));
    Arguments.push_back(formatv("a{0}", I));
  }
  if (std::optional<ComputeTypePlace> Place = computeTypePlace(Api);
      Place && Place->Count == Count) {
    Arguments[Place->Index] =
        formatv("gpuport::blas_compute_type(a{0})", Place->Index);
    if (Place->HasAlgorithm)
      Arguments.back() =
          formatv("decltype(a{0})::HIPBLAS_GEMM_DEFAULT", Count - 1);
  }
  StringRef Target = Api.Cuda;
  std::vector<CallChange> Changes = parseCallChanges(Api.Detail);
  auto Overload = find_if(Changes, [&](const CallChange &Change) {
    return Change.Kind == CallChange::Overload && Change.Index == Count;
  });
  if (Overload != Changes.end())
    Target = Overload->Text;
  else if (Api.Support.empty())
    for (const CallChange &Change : Changes) {
      if (Change.Kind == CallChange::Cast && Change.Index < Count)
        Arguments[Change.Index].insert(0, "(" + Change.Text.str() + ")");
      else if (Change.Kind == CallChange::Default && Change.Index >= Count)
        Arguments.push_back(Change.Text.str());
    }
  return formatv("#ifndef GPUPORT_{0}_{5}\n#define GPUPORT_{0}_{5}\n"
                 "template <{1}> auto {0}({2}) {{ return {3}({4}); }\n#endif",
                 Name, join(Types, ", "), join(Parameters, ", "), Target,
                 join(Arguments, ", "), Count);
}

/// A handle keeps its alias, since what it points to may have no name in HIP.
std::string parameterType(QualType Type) {
  if (const auto *Alias = Type->getAs<TypedefType>())
    if (const ApiName *Api = findApiName(nameOf(Alias->getDecl()));
        Api && Api->isPorted() && Type->isPointerType())
      return Api->target().str();
  return portedTypeName(Type);
}

/// Whether the text of \p Name may stand for several of its overloads.
bool mayVary(AstUnit &U, const DeclRefExpr &Name,
             const FunctionDecl *Function) {
  bool IsArgument =
      U.Context.getSourceManager().isMacroArgExpansion(Name.getLocation());
  return Name.hadMultipleCandidates() &&
         (IsArgument ? Function && Function->getTemplateInstantiationPattern()
                     : isGeneric(Name, Function));
}

bool isCalled(AstUnit &U, const Expr &Name) {
  const auto *Call = dyn_cast_if_present<CallExpr>(U.writtenParent(&Name));
  return Call && Call->getCallee()->IgnoreParenImpCasts() == &Name;
}

const ApiName *portableApiAt(Site Word) {
  const ApiName *Api = Word ? findApiName(Word.text()) : nullptr;
  return Api && Api->isPorted() && Api->hasVendorPrefix() ? Api : nullptr;
}

/// A template's argument stays a set of overloads in the syntax tree.
void portOverloadSet(AstUnit &U, const UnresolvedLookupExpr &Name) {
  Site Word = U.token(Name.getNameLoc());
  const ApiName *Api = portableApiAt(Word);
  if (!Api || isCalled(U, Name) || Name.hasExplicitTemplateArgs() ||
      any_of(Name.decls(), [&](const NamedDecl *D) { return U.isUsers(*D); }) ||
      any_of(U.all<DeclRefExpr>(), [&](InFunction<DeclRefExpr> Resolved) {
        return Resolved.Node->getLocation() == Name.getNameLoc();
      }))
    return;
  std::string Own = "call_" + supportName(Api->Cuda);
  for (const NamedDecl *D : Name.decls())
    if (const FunctionDecl *Each = D->getAsFunction();
        Each && runsOnHost(Each) && !Each->param_empty())
      Word.File->OpeningLines.insert(
          forwarder(*Api, Own, Each->getNumParams()));
  U.replace(Word, Own);
}

} // namespace

void portAddresses(AstUnit &U) {
  for (auto [Name, Function] : U.all<UnresolvedLookupExpr>())
    portOverloadSet(U, *Name);
  for (auto [Name, Function] : U.all<DeclRefExpr>()) {
    const auto *Callee = dyn_cast<FunctionDecl>(Name->getDecl());
    // One that only takes a handle, as a deleter does, has the same type.
    if (!Callee || isCalled(U, *Name) || U.isUsers(*Callee) ||
        !runsOnHost(Callee) || Callee->param_empty() || Callee->isVariadic() ||
        (Callee->getNumParams() < 2 && !Name->hadMultipleCandidates()))
      continue;
    Site Word = U.token(Name->getLocation());
    const ApiName *Api = portableApiAt(Word);
    if (!Api)
      continue;
    std::string Own =
        formatv("call_{0}_{1}", supportName(Api->Cuda), Callee->getNumParams());
    Word.File->OpeningLines.insert(
        forwarder(*Api, Own, Callee->getNumParams()));
    // The type that chose among CUDA's overloads gives the arguments too.
    if (!mayVary(U, *Name, Function) || Name->hasExplicitTemplateArgs()) {
      std::vector<std::string> Types;
      for (const ParmVarDecl *Parameter : Callee->parameters())
        Types.push_back(parameterType(Parameter->getType()));
      Own += "<" + join(Types, ", ") + ">";
    }
    Site Whole = U.span({Name->getLocation(), Name->getEndLoc()});
    U.replace(Whole && Name->hasExplicitTemplateArgs() ? Whole : Word, Own);
  }
}

} // namespace gpuport

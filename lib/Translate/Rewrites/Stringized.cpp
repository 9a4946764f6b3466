// A macro that prints its argument's text with '#' makes the API's names part
// of the program's output. Where that text is more than an error message, the
// argument keeps CUDA's spelling, and a macro gives it HIP's meaning.

#include "Translate/AstUnit.h"
#include "Translate/FilePort.h"
#include "Translate/Rewrites/Rewrites.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace llvm;

namespace gpuport {
namespace {

bool isUsedUnconditionally(const ParmVarDecl *Param, const Stmt *S) {
  if (!S || isa<IfStmt, SwitchStmt, AbstractConditionalOperator>(S))
    return false;
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return Name->getDecl() == Param;
  for (const Stmt *Child : S->children()) {
    if (isUsedUnconditionally(Param, Child))
      return true;
    // What follows "if (ok) return;" is conditional too.
    const auto *Test = dyn_cast_or_null<IfStmt>(Child);
    if (Test &&
        (isa<ReturnStmt>(Test->getThen()) ||
         any_of(Test->getThen()->children(), IsaAndPresentPred<ReturnStmt>)))
      break;
  }
  return false;
}

/// Whether \p Text is used without the macro, or the function that it hands the
/// text to, first testing something.
bool isAlwaysUsed(AstUnit &U, const clang::StringLiteral &Text) {
  const Stmt *Inner = &Text;
  for (const Stmt *Outer;
       (Outer = U.parent(Inner)) && Outer->getBeginLoc().isMacroID();
       Inner = Outer) {
    if (isa<IfStmt, AbstractConditionalOperator>(Outer))
      return false;
    const auto *Call = dyn_cast<CallExpr>(Outer);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (!Callee || !U.isUsers(*Callee))
      continue;
    size_t Index = find(Call->arguments(), Inner) - Call->arguments().begin();
    const FunctionDecl *Body = Callee->getDefinition();
    if (!Body || Index >= Body->getNumParams() ||
        !isUsedUnconditionally(Body->getParamDecl(Index), Body->getBody()))
      return false;
  }
  return true;
}

} // namespace

void noteStringizedNames(AstUnit &U) {
  const SourceManager &Sources = U.Context.getSourceManager();
  for (auto [Text, Function] : U.all<clang::StringLiteral>())
    for (SourceLocation Part :
         make_range(Text->tokloc_begin(), Text->tokloc_end()))
      if (Part.isMacroID() && Text->getCharByteWidth() == 1 &&
          Sources.isWrittenInScratchSpace(Sources.getSpellingLoc(Part)) &&
          Text->getString().contains_insensitive("cu") &&
          isAlwaysUsed(U, *Text))
        if (Site Use = U.span(Sources.getExpansionRange(Part).getAsRange()))
          Use.File->Stringized[Use.Range] += Text->getString();
}

void portStringizedNames(FilePort &F) {
  for (const auto &[Use, Text] : F.Notes.Stringized)
    for (int I = F.Code.indexAt(Use.Begin); I < F.Code.indexAt(Use.End); ++I) {
      const ApiName *Name = F.freeApiAt(I);
      if (!Name || !Name->isPorted() || Name->target() == Name->Cuda ||
          Name->target() == ApiName::Dropped || !Name->hasVendorPrefix() ||
          !StringRef(Text).contains(Name->Cuda) ||
          F.Notes.UserNames.contains(Name->Cuda))
        continue;
      F.keep(I);
      F.Notes.OpeningLines.insert(
          ("#define " + Name->Cuda + " " + Name->target()).str());
    }
}

} // namespace gpuport

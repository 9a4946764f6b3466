// Spellings that nvcc lets pass and Clang refuses.

#include "Frontend/Dialect.h"
#include "Frontend/ExecutionSpaces.h"
#include "Translate/AstUnit.h"
#include "Translate/FilePort.h"
#include "Translate/Rewrites/Rewrites.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gpuport {

/// nvcc runs no constructor for a __shared__ object, which Clang must be told.
/// The front end has told it so for the original, by this attribute.
void portSharedObjects(AstUnit &U) {
  for (const clang::NamedDecl *D : U.declarations()) {
    const auto *Unset = D->getAttr<clang::LoaderUninitializedAttr>();
    const auto *Variable = dyn_cast<clang::VarDecl>(D);
    if (!Unset || !Variable)
      continue;
    const clang::CXXRecordDecl *Class =
        U.Context.getBaseElementType(Variable->getType())->getAsCXXRecordDecl();
    const clang::SourceManager &Sources = U.Context.getSourceManager();
    Site Keyword =
        U.token(Sources.getImmediateMacroCallerLoc(Unset->getLocation()));
    bool IsSingle = !Keyword && nameOf(D).ends_with("_object");
    if (IsSingle)
      Keyword = U.token(Sources.getExpansionLoc(Unset->getLocation()));
    if (!Class || !Class->hasDefinition() ||
        Class->hasTrivialDefaultConstructor() || !Keyword)
      continue;
    // The front end may have spelled it shorter.
    Keyword.Range.End = Keyword.Range.Begin + StringRef("__shared__").size();
    if (Keyword.text() != "__shared__")
      continue;
    U.replace(Keyword,
              "static __shared__ __attribute__((loader_uninitialized))");
    if (IsSingle) {
      StringRef Name = nameOf(D).rsplit('_').first;
      unsigned End = Keyword.File->Text.find(';', Keyword.Range.End);
      unsigned Begin = Keyword.File->Text.rfind(Name, End);
      U.replace({Keyword.File, {Begin, End}},
                formatv("{0}_object[1]; auto &{0} = {0}_object[0]", Name));
    }
  }
}

/// hipcc wants __device__ and its like on every declaration of a function.
void portExecutionSpaces(AstUnit &U) {
  for (const clang::NamedDecl *D : U.declarations()) {
    const clang::FunctionDecl *Function = D->getAsFunction();
    if (!Function || Function->isTemplateInstantiation())
      continue;
    std::string Keywords = borrowedExecutionSpaces(*Function);
    if (Keywords.empty())
      continue;
    if (Site Where =
            U.span({Function->getInnerLocStart(), Function->getLocation()}))
      U.wrap(Where, Keywords, "");
    else
      U.unported(Function->getLocation(),
                 "HIP needs " + Keywords + "on this declaration too",
                 "add it in the macro that spells the declaration");
  }
}

void portDialect(FilePort &F) {
  const Tokens &Code = F.Code;
  bool IsC = StringRef(F.Notes.Path).ends_with(".c");
  for (int I : Code.indices()) {
    if (Code[I] == "register" && !IsC && !Code.isDeclared(I))
      F.remove(I);

    if (Code[I] == "__device__" && Code[I + 1] == "__shared__")
      F.remove(I);

    // Clang takes alignas only at the start of a declaration.
    if (std::optional<int> Close =
            Code[I] == "alignas" ? Code.closing(I + 1) : std::nullopt) {
      int First = I;
      while (Code[First - 1].is({"__shared__", "__device__", "__constant__",
                                 "__managed__", "const", "constexpr", "extern",
                                 "static", "volatile"}) &&
             Code.directiveOf(First - 1) == Code.directiveOf(I))
        --First;
      if (First < I) {
        std::string Moved;
        for (int Word = First; Word < I; ++Word)
          if (Code[Word] != "__device__" || Code[Word + 1] != "__shared__") {
            Moved += " " + Code[Word].Text.str();
            F.remove(Word);
          }
        F.wrap({*Close, *Close}, "", Moved);
      }
    }

    if (const DirectiveLine *Line =
            Code[I] == "unroll" ? Code.directiveOf(I) : nullptr;
        Line && Line->Name == "pragma" &&
        isPlainlyNoLoop(Code[Line->Span.Last + 1].Text))
      F.wrap(Line->Span, "/* ", " */");

    // A budget of NVIDIA's registers means nothing to another GPU.
    if (std::optional<int> Close =
            Code[I] == "__maxnreg__" ? Code.closing(I + 1) : std::nullopt;
        Close && Code[I - 1] != "define") {
      F.take({I, *Close});
      F.replace({I, *Close}, "");
    }

    // In "%"PRIu64, C++11 sees one literal with a suffix.
    bool Touches = Code[I + 1].isWord() && Code[I + 1].Offset == Code[I].end();
    if (Code[I].Kind == Token::String && Touches && !IsC &&
        Code[I - 1] != "operator" && !Code[I + 1].Text.starts_with("_"))
      F.wrap({I + 1, I + 1}, " ", "");

    // "x.template f()" needs its angle brackets.
    if (Code[I] == "template" && Code[I - 1].is({".", "->", "::"}) &&
        Code[I + 1].isWord() && Code[I + 2] == "(")
      F.remove(I);
  }
}

} // namespace gpuport

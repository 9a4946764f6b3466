// Spellings that nvcc lets pass and Clang refuses.

#include "Translate/FilePort.h"
#include "Translate/Rewrites/Rewrites.h"

using namespace llvm;

namespace gpuport {

void portDialect(FilePort &F) {
  const Tokens &Code = F.Code;
  bool IsC = StringRef(F.Notes.Path).ends_with(".c");
  for (int I : Code.indices()) {
    if (Code[I] == "register" && !IsC && !Code.isDeclared(I))
      F.remove(I);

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

// Thrust is ported by namespace: its CUDA system becomes its HIP system.

#include "Translate/FilePort.h"
#include "Translate/Rewrites/Rewrites.h"

using namespace llvm;

namespace gpuport {

bool namesNamespace(const FilePort &F, int Index) {
  const Tokens &Code = F.Code;
  const DirectiveLine *Line = Code.directiveOf(Index);
  return !F.isUsers(Index) && !(Line && Line->Name == "include") &&
         (Code[Index + 1] == "::" || Code[Index - 1] == "namespace" ||
          (Code[Index - 1] == "=" && Code[Index - 3] == "namespace"));
}

void portTemplateLibraries(FilePort &F) {
  for (int I : F.Code.indices()) {
    StringRef Word = F.Code[I].Text;
    if (Word == "cuda" && namesNamespace(F, I) && F.Code[I - 1] == "::" &&
        F.Code[I - 2].is({"thrust", "system"}))
      F.replace(I, "hip");
    else if (Word == "cuda_category" && F.Code[I - 1] == "::")
      F.replace(I, "hip_category");
  }
}

} // namespace gpuport

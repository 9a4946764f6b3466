// The map sends textures, surfaces and arrays to support code that keeps them
// in plain memory. This spares the copies that involve no array, and makes a
// texture reference visible to both sides.

#include "Translate/FilePort.h"
#include "Translate/Rewrites/Rewrites.h"

using namespace llvm;

namespace gpuport {

void portTextures(FilePort &F) {
  const Tokens &Code = F.Code;
  bool HasArrays = any_of(
      ArrayRef<StringRef>{"srcArray", "dstArray", "cudaArray", "cudaArray_t"},
      [&](StringRef Word) { return F.Program.Words.contains(Word); });
  for (int I : Code.indices()) {
    if (!HasArrays &&
        Code[I].is({"cudaMemcpy3D", "cudaMemcpy3DAsync", "cuMemcpy2D"}))
      if (const ApiName *Copy = F.freeApiAt(I))
        F.replace(I, Copy->Hip.str());

    if (Code[I] == "texture" && F.freeApiAt(I) && Code[I - 1] != "typedef")
      if (std::optional<int> Close = Code.closingAngle(I + 1);
          Close && Code[*Close + 1].isWord() && Code[*Close + 2].is({";", ","}))
        F.replace(I, "__managed__ gpuport::texture");
  }
}

} // namespace gpuport

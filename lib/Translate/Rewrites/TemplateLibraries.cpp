// The libraries that are ported by namespace: CUB becomes hipCUB, and Thrust's
// CUDA system its HIP system.

#include "Translate/AstUnit.h"
#include "Translate/FilePort.h"
#include "Translate/Rewrites/Rewrites.h"
#include "clang/Basic/SourceManager.h"

using namespace llvm;

namespace gpuport {
namespace {

bool namesNamespace(const FilePort &F, int Index) {
  const Tokens &Code = F.Code;
  const DirectiveLine *Line = Code.directiveOf(Index);
  return !F.isUsers(Index) && !(Line && Line->Name == "include") &&
         (Code[Index + 1] == "::" || Code[Index - 1] == "namespace" ||
          (Code[Index - 1] == "=" && Code[Index - 3] == "namespace"));
}

/// hipCUB's warp algorithms span the wavefront unless they are given a width.
void fixWarpWidth(FilePort &F, int Name) {
  std::optional<int> Close = F.Code.closingAngle(Name + 1);
  if (!Close || F.Code.split({Name + 2, *Close - 1}).size() != 1)
    return;
  if (F.Options.Warp == WarpMode::Native)
    return F.report(Name, checks::WarpSize, Severity::Warning,
                    "this now spans the wavefront, of 32 or 64 lanes",
                    "size and index its temporary storage by warpSize");
  // In WarpReduce<Pair<int>>, the width goes inside the last token.
  unsigned Offset = F.Code[*Close].end() - 1;
  F.Notes.Edits.wrap({F.Code[Name].Offset, Offset}, "", ", 32", F.Rewrite);
}

void portCub(FilePort &F) {
  for (int I : F.Code.indices()) {
    StringRef Word = F.Code[I].Text;
    if (Word == "cub" && namesNamespace(F, I))
      F.replace(I, "hipcub");
    else if (Word == "WarpReduce" || Word == "WarpScan")
      fixWarpWidth(F, I);
    else if (F.isUsers(I))
      continue;
    else if (Word.ends_with("DirectWarpStriped") && F.Code[I - 1] == "::")
      F.report(I, checks::Differs, Severity::Warning,
               "hipCUB stripes over the wavefront, of 32 or 64 lanes",
               "index the items yourself if their order matters");
    else if (Word == "CubDebug" || Word == "CubDebugExit")
      F.replace(I, "HipcubDebug");
    else if (Word == "CUB_PTX_WARP_THREADS" &&
             F.Options.Warp != WarpMode::Native)
      F.replace(I, "32");
  }
}

} // namespace

/// The headers of NVIDIA's Thrust bring in more of each other than AMD's.
void includeThrustAlgorithms(AstUnit &U) {
  const clang::SourceManager &Sources = U.Context.getSourceManager();
  for (auto [Loc, Target] : U.references()) {
    StringRef Path =
        Sources.getFilename(Sources.getFileLoc(Target->getLocation()));
    std::string Header = ("thrust/" + nameOf(Target) + ".h").str();
    bool IsItsOwn =
        Path.ends_with("/" + Header) ||
        Path.ends_with(("/thrust/detail/" + nameOf(Target) + ".inl").str());
    if (Site Use = IsItsOwn && Target->getAsFunction() ? U.token(Loc) : Site())
      Use.File->Headers.insert(Header);
  }
}

void portTemplateLibraries(FilePort &F) {
  if (F.Program.Words.contains("cub") && !F.Notes.UserNames.contains("cub"))
    portCub(F);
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

// The headers of NVIDIA's Thrust bring in more of each other than AMD's, so a
// port includes the public header of each algorithm that it calls.

#include "Translate/AstUnit.h"
#include "Translate/Rewrites/Rewrites.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace llvm;

namespace gpuport {
namespace {

/// The header in Thrust's top folder that offers what \p D declares: the one
/// that holds it, or else the namesake of its file in thrust/detail.
std::optional<std::string> publicHeader(const Decl &D,
                                        const SourceManager &Sources) {
  StringRef Path = Sources.getFilename(Sources.getFileLoc(D.getLocation()));
  StringRef Folder = sys::path::parent_path(Path), Stem = sys::path::stem(Path);
  if (Folder.consume_back("/detail"))
    Stem.consume_back("_if");
  if (sys::path::filename(Folder) != "thrust" ||
      !sys::fs::exists(Folder + "/" + Stem + ".h"))
    return std::nullopt;
  return ("thrust/" + Stem + ".h").str();
}

} // namespace

void includeThrustAlgorithms(AstUnit &U) {
  for (auto [Loc, Target] : U.references()) {
    const FunctionDecl *Function = Target->getAsFunction();
    if (!Function || isa<CXXMethodDecl>(Function) || nameOf(Function).empty() ||
        U.isUsers(*Function))
      continue;
    if (Site Use = U.token(Loc))
      if (std::optional<std::string> Header =
              publicHeader(*Target, U.Context.getSourceManager()))
        Use.File->Headers.insert(*Header);
  }
}

} // namespace gpuport

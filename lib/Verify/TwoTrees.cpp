#include "Verify/TwoTrees.h"

#include "Project/BuildGraph.h"
#include "Project/Paths.h"
#include "Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace path = llvm::sys::path;

namespace gpuport {

TwoTrees::TwoTrees(StringRef Cuda, StringRef Hip)
    : AreFolders(sys::fs::is_directory(Cuda)) {
  CudaRoot = canonicalPath(AreFolders ? Cuda : path::parent_path(Cuda));
  HipRoot = canonicalPath(AreFolders ? Hip : path::parent_path(Hip));
  while (CudaRoot != HipRoot &&
         path::filename(CudaRoot) == path::filename(HipRoot)) {
    CudaRoot = path::parent_path(CudaRoot).str();
    HipRoot = path::parent_path(HipRoot).str();
  }
}

std::vector<std::string> TwoTrees::flagsFor(Language Side,
                                            ArrayRef<std::string> Flags) const {
  const std::string &Own = root(Side);
  const std::string &Other = Side == Language::Cuda ? HipRoot : CudaRoot;
  std::vector<std::string> Last;
  std::vector<std::string> Result =
      withChangedPaths(Flags, [&](StringRef Named) {
        std::string Path = canonicalPath(Named);
        // One tree may lie within the other.
        if (!isWithin(Path, Other) ||
            (isWithin(Path, Own) && Own.size() >= Other.size()))
          return Named.str();
        if (std::string Moved = movedPath(Path, Other, Own);
            sys::fs::exists(Moved))
          return shortPath(Moved);
        // The port of one file shares the headers that needed no change, and a
        // port within the original's folder shares those around it.
        if (!sys::fs::is_directory(Path) ||
            is_contained(Flags, "-isystem" + Named.str()))
          return Named.str();
        if (!AreFolders || isWithin(Own, Other))
          Last.push_back("-I" + Named.str());
        return std::string();
      });
  append_range(Result, Last);
  return Result;
}

} // namespace gpuport

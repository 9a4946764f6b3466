#include "Project/Paths.h"

#include "Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <filesystem>

using namespace llvm;

namespace gpuport {

std::string canonicalPath(StringRef Path) {
  std::error_code Problem;
  std::string Whole = absolutePath(Path);
  std::string Real = std::filesystem::weakly_canonical(Whole, Problem);
  if (Real.size() > 1 && Real.ends_with('/'))
    Real.pop_back();
  return Problem ? Whole : Real;
}

std::string canonicalPlace(StringRef Path) {
  return joinPath(canonicalPath(sys::path::parent_path(Path)),
                  sys::path::filename(Path));
}

std::string resolvePath(StringRef Folder, StringRef Path) {
  std::string Whole =
      Path.starts_with("/") ? Path.str() : joinPath(Folder, Path);
  return sys::fs::is_regular_file(Whole) ? canonicalPlace(Whole)
                                         : canonicalPath(Whole);
}

std::string commonFolder(StringRef First, StringRef Second) {
  while (!isWithin(Second, First))
    First = sys::path::parent_path(First);
  return First.str();
}

std::string relativePath(StringRef Path, StringRef Folder) {
  return std::filesystem::path(canonicalPlace(Path))
      .lexically_relative(canonicalPath(Folder));
}

std::string shortPath(StringRef Path) {
  std::string Here = canonicalPath(".");
  if (Path == Here)
    return ".";
  return isWithin(Path, Here) && Here != "/"
             ? Path.drop_front(Here.size() + 1).str()
             : Path.str();
}

std::string movedPath(StringRef Path, StringRef From, StringRef To) {
  StringRef Rest = Path.drop_front(From.rtrim('/').size()).ltrim('/');
  return Rest.empty() ? To.str() : joinPath(To, Rest);
}

} // namespace gpuport

#include "Project/Inventory.h"

#include "Project/Paths.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace gpuport {
namespace {

Error listFolder(StringRef Folder, StringRef Skipped,
                 std::vector<std::string> &Paths) {
  std::error_code Problem;
  for (fs::recursive_directory_iterator
           Entry(Folder, Problem, /*follow_symlinks=*/false),
       End;
       Entry != End && !Problem; Entry.increment(Problem)) {
    StringRef Path = Entry->path();
    if (is_contained({".git", ".hg", ".svn"}, sys::path::filename(Path)) ||
        sys::path::filename(Path) == PortRecordName || isBuildProduct(Path) ||
        (!Skipped.empty() && fs::equivalent(Path, Skipped)))
      Entry.no_push();
    else if (fs::is_regular_file(Path) || fs::is_symlink_file(Path))
      Paths.push_back(sys::path::remove_leading_dotslash(Path).str());
  }
  if (Problem)
    return usageError("cannot read all of '" + Folder +
                      "': " + Problem.message());
  return Error::success();
}

void addFoundFile(const std::string &Path, Inventory &Files) {
  if (roleOf(Path) != FileRole::Other && !Files.BuildFiles.contains(Path) &&
      fs::is_regular_file(Path)) {
    Expected<SourceFile> Source = readSource(Path);
    if (Source)
      return Files.Code.push_back(std::move(*Source));
    Files.Findings.push_back({"unreadable-file",
                              Severity::Error,
                              {Path},
                              toString(Source.takeError()),
                              "it is copied as it is"});
  }
  Files.Others.push_back(Path);
}

Error addInput(const std::string &Input, StringRef Skipped, Inventory &Files) {
  if (!fs::is_directory(Input))
    return readSource(Input).moveInto(Files.Code.emplace_back());
  Files.HasFolder = true;
  std::vector<std::string> Paths;
  if (Error E = listFolder(Input, Skipped, Paths))
    return E;
  sort(Paths);
  Files.BuildFiles.merge(findBuildFiles(Paths));
  for (const std::string &Path : Paths)
    addFoundFile(Path, Files);
  return Error::success();
}

} // namespace

Expected<Inventory> takeInventory(ArrayRef<std::string> Inputs,
                                  StringRef Skipped) {
  Inventory Files;
  for (const std::string &Input : Inputs) {
    if (Error E = addInput(Input, Skipped, Files))
      return E;
    std::string Folder =
        fs::is_directory(Input)
            ? canonicalPath(Input)
            : sys::path::parent_path(canonicalPlace(Input)).str();
    Files.Root = Files.Root.empty() ? Folder : commonFolder(Files.Root, Folder);
  }
  return Files;
}

bool isBuildProduct(StringRef Path) {
  if (fs::is_directory(Path))
    return fs::exists(Path + "/CMakeCache.txt") &&
           !fs::exists(Path + "/CMakeLists.txt");
  StringRef Extension = sys::path::extension(Path);
  file_magic Magic = file_magic::unknown;
  return is_contained({"", ".o", ".out"}, Extension) &&
         fs::is_regular_file(Path) && !identify_magic(Path, Magic) &&
         is_contained({file_magic::elf_relocatable, file_magic::elf_executable,
                       file_magic::elf_shared_object},
                      Magic);
}

} // namespace gpuport

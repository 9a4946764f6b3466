#include "Project/IncludeGraph.h"

#include "Project/Paths.h"
#include "Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gpuport {

IncludeGraph::IncludeGraph(const Inventory &Files,
                           std::vector<std::string> SystemFolders)
    : SystemFolders(std::move(SystemFolders)) {
  for (const SourceFile &File : Files.Code) {
    std::string Path = canonicalPlace(File.Path);
    Includes[Path] = findIncludes(lexRaw(File.Text));
    ByName[sys::path::filename(Path)].push_back(&File);
    for (const IncludeDirective &Include : Includes[Path])
      IncludedNames.insert(sys::path::filename(Include.Name));
  }
  for (const std::string &Path : make_first_range(Files.BuildFiles)) {
    StringRef Home = sys::path::parent_path(Path);
    for (const auto &[Word, Line] :
         pathsNamedIn(Path, expectedToOptional(readFile(Path)).value_or("")))
      if (std::string Folder = joinPath(Home, Word);
          sys::fs::is_directory(Folder))
        NamedFolders[canonicalPath(Home)].push_back(Folder);
  }
}

bool IncludeGraph::isIncluded(StringRef Path) const {
  return IncludedNames.contains(sys::path::filename(Path));
}

std::vector<std::string>
IncludeGraph::missingFlags(StringRef Source,
                           ArrayRef<std::string> Flags) const {
  SearchPath Folders;
  Folders.System = SystemFolders;
  addIncludeFolders(Flags, Folders);
  std::vector<std::string> Missing;
  StringSet<> Seen;
  for (std::vector<std::string> Pending = {Source.str()}; !Pending.empty();) {
    std::string Includer = std::move(Pending.back());
    Pending.pop_back();
    auto Known = Includes.find(canonicalPlace(Includer));
    if (Known == Includes.end() || !Seen.insert(Known->first()).second)
      continue;
    for (const IncludeDirective &Include : Known->second) {
      if (Folders.findUserHeader(Include, Includer).empty() &&
          !Folders.hasSystemHeader(Include.Name))
        if (std::optional<std::string> Folder =
                folderWith(Include.Name, Source)) {
          Missing.push_back("-I" + *Folder);
          Folders.Angled.push_back(*Folder);
        }
      Pending.push_back(Folders.findUserHeader(Include, Includer));
    }
  }
  return Missing;
}

/// The build files above \p Source know best, so they are asked first.
std::optional<std::string> IncludeGraph::folderWith(StringRef Name,
                                                    StringRef Source) const {
  std::string Place = canonicalPlace(Source);
  for (StringRef Above = Place; !Above.empty();
       Above = sys::path::parent_path(Above))
    for (const std::string &Folder : NamedFolders.lookup(Above))
      if (sys::fs::is_regular_file(joinPath(Folder, Name)))
        return Folder;
  return nearestFolderWith(Name, Source);
}

std::optional<std::string>
IncludeGraph::nearestFolderWith(StringRef Name, StringRef Source) const {
  std::optional<std::string> Best;
  size_t BestShared = 0;
  for (const SourceFile *File : ByName.lookup(sys::path::filename(Name))) {
    std::string Path =
        sys::path::is_absolute(File->Path) ? File->Path : "./" + File->Path;
    StringRef Folder = Path;
    size_t Shared =
        commonFolder(canonicalPlace(Path), canonicalPlace(Source)).size();
    if (Folder.consume_back(("/" + Name).str()) && Shared > BestShared) {
      Best = sys::path::remove_leading_dotslash(Folder);
      BestShared = Shared;
    }
  }
  return Best;
}

void addIncludeFolders(ArrayRef<std::string> Flags, SearchPath &Folders) {
  for (StringRef Flag : Flags) {
    std::vector<std::string> *Group =
        Flag.consume_front("-I")         ? &Folders.Angled
        : Flag.consume_front("-iquote")  ? &Folders.Quoted
        : Flag.consume_front("-isystem") ? &Folders.System
                                         : nullptr;
    if (Group && !Flag.empty() && !is_contained(*Group, Flag))
      Group->push_back(Flag.str());
  }
}

} // namespace gpuport

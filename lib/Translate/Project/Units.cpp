#include "Translate/Project/Units.h"

#include "Frontend/Sdk.h"
#include "Support/Files.h"
#include "Translate/Project/BuildFiles.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace gpuport {
namespace {

class IncludeGraph {
public:
  IncludeGraph(const Inventory &Files, const CompileOptions &Options) {
    for (const SourceFile &File : Files.Code) {
      std::string Path = canonicalPlace(File.Path);
      Includes[Path] = findIncludes(lexRaw(File.Text));
      ByName[sys::path::filename(Path)].push_back(&File);
      for (const IncludeDirective &Include : Includes[Path])
        IncludedNames.insert(sys::path::filename(Include.Name));
    }
    for (const std::string &Path : Files.Others)
      if (buildSystemOf(Path) != BuildSystem::None)
        append_range(NamedFolders[canonicalPath(sys::path::parent_path(Path))],
                     includeFoldersOf(Path));
    SystemFolders = {"/usr/include"};
    if (auto Kit =
            expectedToOptional(findSdk(Language::Cuda, Options.CudaPath)))
      append_range(SystemFolders, Kit->IncludeFolders);
  }

  bool isIncluded(StringRef Path) const {
    return IncludedNames.contains(sys::path::filename(Path));
  }

  /// Appends -I flags until all that \p Source includes from the project is
  /// found.
  void completeFlags(StringRef Source, std::vector<std::string> &Flags) const {
    SearchPath Folders;
    Folders.System = SystemFolders;
    addIncludeFolders(Flags, Folders);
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
            Flags.push_back("-I" + *Folder);
            Folders.Angled.push_back(*Folder);
          }
        Pending.push_back(Folders.findUserHeader(Include, Includer));
      }
    }
  }

private:
  /// The build files above \p Source know best, so they are asked first.
  std::optional<std::string> folderWith(StringRef Name,
                                        StringRef Source) const {
    std::string Place = canonicalPlace(Source);
    for (StringRef Above = Place; !Above.empty();
         Above = sys::path::parent_path(Above))
      for (const std::string &Folder : NamedFolders.lookup(Above))
        if (sys::fs::is_regular_file(joinPath(Folder, Name)))
          return Folder;
    return nearestFolderWith(Name, Source);
  }

  std::optional<std::string> nearestFolderWith(StringRef Name,
                                               StringRef Source) const {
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

  StringMap<std::vector<IncludeDirective>> Includes;
  StringMap<std::vector<const SourceFile *>> ByName;
  StringSet<> IncludedNames;
  /// By the folder of the build files that name them.
  StringMap<std::vector<std::string>> NamedFolders;
  std::vector<std::string> SystemFolders;
};

bool mentionsCuda(const std::string &Text) {
  static const Regex Name("^(cuda|CUDA|cu[A-Z]|cub$|cublas|cufft|curand|"
                          "cusolver|cusparse|nccl|nvrtc|nvtx|thrust)");
  return any_of(lexRaw(Text), [](const RawToken &Token) {
    return Token.Text == "__global__" || Token.Text == "__device__" ||
           (StringRef("cCnt").contains(Token.Text.front()) &&
            Name.match(Token.Text));
  });
}

bool isUnit(const SourceFile &File, const IncludeGraph &Graph) {
  if (File.Lang == Language::Hip || Graph.isIncluded(File.Path))
    return false;
  return (roleOf(File.Path) == FileRole::Source && !File.isHostOnly()) ||
         mentionsCuda(File.Text);
}

} // namespace

std::vector<Unit> chooseUnits(const Inventory &Files, const Database &Known,
                              const CompileOptions &Common) {
  // What the user names on its own is parsed, whatever it looks like.
  std::optional<IncludeGraph> Graph;
  if (Files.HasFolder || Files.Code.size() > 1)
    Graph.emplace(Files, Common);
  std::vector<Unit> Units;
  for (const SourceFile &File : Files.Code) {
    Unit Next{File, Common};
    if (auto Command = Known.Commands.find(canonicalPath(File.Path));
        Command != Known.Commands.end()) {
      if (StringRef(Command->second.Language).starts_with("cu"))
        Next.File.Kind = SourceKind::Gpu;
      if (Next.File.isHostOnly() && !mentionsCuda(File.Text))
        continue;
      Next.Options.Flags = Command->second.CompileFlags;
      append_range(Next.Options.Flags, Common.Flags);
    } else if (Graph) {
      if (!isUnit(File, *Graph))
        continue;
      Graph->completeFlags(File.Path, Next.Options.Flags);
      Next.IsLoneHeader = roleOf(File.Path) == FileRole::Header;
    }
    Units.push_back(std::move(Next));
  }
  return Units;
}

void addIncludeFolders(ArrayRef<std::string> Flags, SearchPath &Folders) {
  for (StringRef Flag : Flags) {
    std::vector<std::string> *Group = Flag.consume_front("-I") ? &Folders.Angled
                                      : Flag.consume_front("-iquote")
                                          ? &Folders.Quoted
                                          : nullptr;
    if (Group && !is_contained(*Group, Flag))
      Group->push_back(Flag.str());
  }
}

} // namespace gpuport

#include "Translate/Project/Layout.h"

#include "Project/Paths.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace path = llvm::sys::path;

namespace gpuport {
namespace {

struct Node;

struct Edge {
  /// Of the name, within the includer's ported text.
  size_t Offset;
  std::string Name;
  /// Found beside the includer, not in an include folder.
  bool IsRelative;
  Node *Target;
};

struct Node {
  PortedFile File;
  /// Empty if it is not written.
  std::string To;
  /// Written elsewhere than its place in the inputs' tree.
  bool IsMoved = false;
  std::vector<Edge> Includes;
};

/// ".cpp", unless the project's own files or rules would then claim the ports.
std::string chooseExtension(const Inventory &Files) {
  StringSet<> CxxStems;
  for (StringRef Path : map_range(Files.Code, std::mem_fn(&SourceFile::Path)))
    if (Path.consume_back(".cpp"))
      CxxStems.insert(Path);
  bool Collides = any_of(Files.Code, [&](const SourceFile &File) {
    StringRef Path = File.Path;
    return Path.consume_back(".cu") && CxxStems.contains(Path);
  });
  bool IsClaimed = any_of(Files.BuildFiles, [&](const auto &Entry) {
    std::string Text = expectedToOptional(readFile(Entry.first)).value_or("");
    if (Entry.second == BuildFileKind::Script &&
        !StringRef(Text).contains(".cu"))
      return false;
    return (Entry.second != BuildFileKind::Make &&
            Entry.second != BuildFileKind::Script) ||
           !CxxStems.empty() || StringRef(Text).contains(".cpp");
  });
  return Collides || IsClaimed ? ".hip" : ".cpp";
}

void link(std::vector<Node> &Nodes, const SearchPath &Folders) {
  StringMap<Node *> ByPath;
  StringSet<> Names;
  for (Node &Each : Nodes) {
    ByPath[canonicalPath(Each.File.Path)] = &Each;
    Names.insert(path::filename(Each.File.Path));
  }
  for (Node &Each : Nodes)
    for (const IncludeDirective &Include :
         findIncludes(lexRaw(Each.File.Text))) {
      if (!Names.contains(path::filename(Include.Name)))
        continue;
      std::string Found = Folders.findUserHeader(Include, Each.File.Path);
      if (Node *Target =
              Found.empty() ? nullptr : ByPath.lookup(canonicalPath(Found)))
        Each.Includes.push_back(
            {size_t(Include.Name.data() - Each.File.Text.data()),
             Include.Name.str(),
             Found == joinPath(path::parent_path(Each.File.Path), Include.Name),
             Target});
    }
}

/// The headers without a place that the written files cannot use as they are.
std::vector<Node *> headersToMove(std::vector<Node> &Nodes) {
  std::vector<Node *> Needed;
  for (Node &Each : Nodes) {
    if (Each.To.empty()) {
      if (Each.File.Text != Each.File.Original ||
          any_of(Each.Includes,
                 [](const Edge &E) { return !E.Target->To.empty(); }))
        Needed.push_back(&Each);
      continue;
    }
    for (const Edge &Include : Each.Includes)
      if (Include.IsRelative && Include.Target->To.empty() &&
          canonicalPath(joinPath(path::parent_path(Each.To), Include.Name)) !=
              canonicalPath(Include.Target->File.Path))
        Needed.push_back(Include.Target);
  }
  return Needed;
}

void moveHeaders(std::vector<Node> &Nodes, StringRef Folder) {
  StringMap<unsigned> Uses;
  for (std::vector<Node *> Needed;
       Needed = headersToMove(Nodes), !Needed.empty();)
    for (Node *Header : Needed) {
      if (Header->IsMoved)
        continue;
      StringRef Path = Header->File.Path;
      unsigned Count = ++Uses[path::filename(Path)];
      std::string Number = Count > 1 ? "-" + std::to_string(Count) : "";
      Header->To = joinPath(Folder, path::stem(Path) + Number + ".hip" +
                                        path::extension(Path));
      Header->IsMoved = true;
    }
}

void respellIncludes(Node &Includer) {
  for (const Edge &Include : reverse(Includer.Includes)) {
    const Node &Target = *Include.Target;
    if (Target.To.empty())
      continue;
    std::string &Text = Includer.File.Text;
    if (Target.IsMoved || Includer.IsMoved) {
      Text.replace(
          Include.Offset - 1, Include.Name.size() + 2,
          '"' + relativePath(Target.To, path::parent_path(Includer.To)) + '"');
      continue;
    }
    size_t Length = path::filename(Include.Name).size();
    Text.replace(Include.Offset + Include.Name.size() - Length, Length,
                 path::filename(Target.To));
  }
}

} // namespace

Layout::Layout(const ProjectRequest &Request, const ProjectModel &Model)
    : Request(Request), Model(Model), Files(Model.Files),
      Extension(Request.Extension), Top(Request.Output) {
  if (Request.Where == Destination::InPlace) {
    Extension = ".cu";
    Top = relativePath(Files.Root, ".");
  } else if (Request.Where == Destination::File) {
    Top = path::parent_path(Request.Output);
  } else if (Request.Translate.SingleSource) {
    Extension = ".cu";
  } else if (Extension.empty()) {
    Extension = chooseExtension(Files);
  }
}

std::string Layout::destinationOf(StringRef Path) const {
  if (Request.Where == Destination::InPlace)
    return Path.str();
  if (Request.Where != Destination::Folder)
    return Request.Output;
  std::string Place = joinPath(Top, relativePath(Path, Files.Root));
  StringRef Stem = Place;
  return !Model.isLeftAlone(Path) && Stem.consume_back(".cu")
             ? (Stem + Extension).str()
             : Place;
}

bool Layout::hasOwnPlace(const PortedFile &File) const {
  return File.Given || (Request.Where == Destination::Folder &&
                        isWithin(canonicalPlace(File.Path), Files.Root) &&
                        canonicalPath(Top) != Files.Root);
}

void Layout::arrange(std::vector<PortedFile> Ported, const SearchPath &Folders,
                     ProjectPort &Port) const {
  std::vector<Node> Nodes;
  for (PortedFile &File : Ported) {
    if (Model.isLeftAlone(File.Path)) {
      if (File.Text != File.Original)
        Port.Findings.push_back({"unported-header",
                                 Severity::Error,
                                 {File.Path},
                                 "this file is to be left alone, but the port "
                                 "includes it, and it needs porting too",
                                 "port it by hand, or do not exclude it"});
      continue;
    }
    if (Request.Where == Destination::Stream && !File.Given &&
        File.Text != File.Original)
      Port.Findings.push_back(
          {"unported-header",
           Severity::Error,
           {File.Path},
           "this header needs porting too, and only one file fits on standard "
           "output",
           "with -o, its port is written beside the file's"});
    std::string To = hasOwnPlace(File) ? destinationOf(File.Path) : "";
    Nodes.push_back({std::move(File), std::move(To)});
  }
  if (Request.Where != Destination::Stream && Nodes.size() > 1) {
    link(Nodes, Folders);
    moveHeaders(Nodes, Top);
  }
  for (Node &Each : Nodes)
    if (!Each.To.empty())
      respellIncludes(Each);
  for (Node &Each : Nodes)
    if (Each.File.Given || !Each.To.empty())
      Port.Files.push_back({Each.File.Path, Each.To,
                            std::move(Each.File.Original),
                            std::move(Each.File.Text), Each.File.Statistics});
}

void Layout::addHeader(StringRef Name, std::string Text,
                       ProjectPort &Port) const {
  std::string Quoted = ("#include \"" + Name + "\"").str(), Folder;
  auto Users = make_filter_range(Port.Files, [&](const OutputFile &File) {
    return File.isChanged() && StringRef(*File.Text).contains(Quoted);
  });
  for (const OutputFile &File : Users) {
    std::string Own = path::parent_path(canonicalPlace(File.To)).str();
    Folder = Folder.empty() ? Own : commonFolder(Folder, Own);
  }
  if (Folder.empty())
    return;
  std::string To = joinPath(Top, relativePath(joinPath(Folder, Name), Top));
  To = path::remove_leading_dotslash(To).str();
  for (OutputFile &File : Users)
    File.Text = join(split(*File.Text, Quoted),
                     "#include \"" +
                         relativePath(To, path::parent_path(File.To)) + "\"");
  unsigned Lines = StringRef(Text).count('\n');
  Port.Files.push_back(
      {To, To, "", std::move(Text), {.SupportLines = Lines}, /*IsNew=*/true});
}

} // namespace gpuport

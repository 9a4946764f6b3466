#include "Frontend/SearchPath.h"

#include "Support/Files.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace llvm;
namespace fs = llvm::sys::fs;

namespace gpuport {

static std::string findIn(ArrayRef<std::string> Folders, StringRef Name) {
  for (const std::string &Folder : Folders)
    if (std::string Path = joinPath(Folder, Name); fs::is_regular_file(Path))
      return Path;
  return "";
}

SearchPath::SearchPath(const HeaderSearchOptions &Options) {
  for (const HeaderSearchOptions::Entry &Entry : Options.UserEntries) {
    std::vector<std::string> &Group = Entry.Group == frontend::Quoted ? Quoted
                                      : Entry.Group == frontend::Angled
                                          ? Angled
                                          : System;
    if (!is_contained(Group, Entry.Path))
      Group.push_back(Entry.Path);
  }
  // As in Clang, -I does not make a system folder the user's.
  erase_if(Angled, [&](const std::string &Folder) {
    return any_of(System, [&](const std::string &Other) {
      return fs::equivalent(Folder, Other);
    });
  });
}

std::string SearchPath::findUserHeader(const IncludeDirective &Include,
                                       StringRef Includer) const {
  std::vector<std::string> Folders;
  if (sys::path::is_absolute(Include.Name))
    Folders.emplace_back();
  if (!Include.IsAngled) {
    Folders.push_back(sys::path::parent_path(Includer).str());
    append_range(Folders, Quoted);
  }
  append_range(Folders, Angled);
  return findIn(Folders, Include.Name);
}

bool SearchPath::hasSystemHeader(StringRef Name) const {
  return !findIn(System, Name).empty();
}

bool SearchPath::isSystemFile(StringRef Path) const {
  return any_of(System, [&](StringRef Folder) {
    return Path.starts_with(Folder) &&
           Path.drop_front(Folder.size()).starts_with('/');
  });
}

} // namespace gpuport

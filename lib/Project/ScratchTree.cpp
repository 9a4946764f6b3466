#include "Project/ScratchTree.h"

#include "Project/Inventory.h"
#include "Project/Paths.h"
#include "Support/Error.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <filesystem>

using namespace llvm;
namespace fs = std::filesystem;

namespace gpuport {

ScratchTree::ScratchTree(TemporaryFolder Holder, StringRef Real)
    : Holder(std::move(Holder)), Top(canonicalPath(this->Holder.path())),
      Real(Real) {}

Expected<ScratchTree> ScratchTree::standingFor(StringRef Real) {
  Expected<TemporaryFolder> Holder = TemporaryFolder::create();
  if (!Holder)
    return Holder.takeError();
  ScratchTree Tree(std::move(*Holder), Real);
  std::error_code Problem, Ignored;
  fs::create_directories(Tree.folder(), Problem);
  if (Problem)
    return usageError("cannot make a temporary folder: " + Problem.message());
  for (StringRef Above = sys::path::parent_path(Real); !Above.empty();
       Above = sys::path::parent_path(Above))
    // The link to the folder that leads on to Real fails, as that is there.
    for (fs::directory_iterator Entry(Above.str(), Problem), End;
         !Problem && Entry != End; Entry.increment(Problem))
      fs::create_symlink(Entry->path(), Tree.Top + Entry->path().string(),
                         Ignored);
  return Tree;
}

Error ScratchTree::copyFiles(StringRef Skipped) const {
  std::error_code Problem;
  for (fs::recursive_directory_iterator Entry(Real, Problem), End;
       !Problem && Entry != End; Entry.increment(Problem)) {
    std::string From = Entry->path(), To = Top + From;
    std::error_code Failed;
    if (From == Skipped || From == Top || isBuildProduct(From)) {
      Entry.disable_recursion_pending();
    } else if (Entry->is_symlink()) {
      fs::copy_symlink(From, To, Failed);
    } else if (Entry->path().filename() == ".git") {
      Entry.disable_recursion_pending();
      fs::create_symlink(From, To, Failed);
    } else if (Entry->is_directory()) {
      fs::create_directory(To, Failed);
    } else if (Entry->is_regular_file() && fs::copy_file(From, To, Failed)) {
      fs::permissions(To, fs::perms::owner_write, fs::perm_options::add,
                      Failed);
      fs::last_write_time(To, Entry->last_write_time(Failed), Failed);
    }
    if (Failed)
      return usageError("cannot copy '" + From + "': " + Failed.message());
  }
  if (Problem)
    return usageError("cannot read all of '" + Real +
                      "': " + Problem.message());
  return Error::success();
}

std::string ScratchTree::realPath(StringRef Path) const {
  return (isWithin(Path, Top) ? Path.drop_front(Top.size()) : Path).str();
}

std::string ScratchTree::withRealPaths(StringRef Text) const {
  return join(split(Text, Top), "");
}

} // namespace gpuport

#include "Support/Private/Listing.h"

#include "Support/Error.h"
#include "Support/Files.h"
#include "llvm/Support/MemoryBuffer.h"

#include <filesystem>

using namespace llvm;
namespace fs = std::filesystem;

namespace gpuport {
namespace {

/// Returns the first problem, and lists the rest all the same.
std::error_code listBelow(const std::string &Place, const std::string &Path,
                          bool OpenUp, Listing &Entries) {
  std::error_code Problem, First;
  for (fs::directory_iterator Next(Place, Problem), End;
       !Problem && Next != End; Next.increment(Problem)) {
    std::string Below = joinPath(Path, Next->path().filename().string());
    const ListedEntry *Entry = listEntry(Next->path(), Below, Entries);
    if (!Entry) {
      First = First ? First : errnoAsErrorCode();
      continue;
    }
    mode_t Mode = Entry->Status.st_mode;
    mode_t Needed = S_ISDIR(Mode) ? S_IRWXU : S_ISREG(Mode) ? S_IRUSR : 0;
    if (OpenUp && (Mode & Needed) != Needed)
      chmod(Entry->Place.c_str(), Mode | Needed);
    if (S_ISDIR(Mode))
      if (std::error_code Inner =
              listBelow(Entry->Place, Below, OpenUp, Entries))
        First = First ? First : Inner;
  }
  return First ? First : Problem;
}

bool isSameTime(const timespec &A, const timespec &B) {
  return A.tv_sec == B.tv_sec && A.tv_nsec == B.tv_nsec;
}

/// A file that was only opened for writing, or given other permissions, has a
/// private copy too. \p Path is the real file.
bool isUnwritten(const std::string &Path, const ListedEntry &Old,
                 const ListedEntry &New) {
  if (Old.Status.st_size != New.Status.st_size ||
      !isSameTime(Old.Status.st_mtim, New.Status.st_mtim))
    return false;
  if (Old.Status.st_ino == New.Status.st_ino &&
      isSameTime(Old.Status.st_ctim, New.Status.st_ctim))
    return true;
  auto Open = [](const std::string &File) {
    return MemoryBuffer::getFile(File, /*IsText=*/false,
                                 /*RequiresNullTerminator=*/false);
  };
  auto Real = Open(Path), Private = Open(New.Place);
  return Real && Private && (*Real)->getBuffer() == (*Private)->getBuffer();
}

/// The entry at \p Path, if it is of the same kind as \p Other.
const ListedEntry *findLike(const Listing &Entries, const std::string &Path,
                            const ListedEntry &Other) {
  auto Found = Entries.find(Path);
  return Found != Entries.end() && (Found->second.Status.st_mode & S_IFMT) ==
                                       (Other.Status.st_mode & S_IFMT)
             ? &Found->second
             : nullptr;
}

} // namespace

const ListedEntry *listEntry(const std::string &Place, const std::string &Path,
                             Listing &Entries) {
  ListedEntry Entry = {Place};
  if (lstat(Place.c_str(), &Entry.Status) != 0)
    return nullptr;
  if (std::error_code Ignored; S_ISLNK(Entry.Status.st_mode))
    Entry.Target = fs::read_symlink(Place, Ignored);
  return &(Entries[Path] = std::move(Entry));
}

void listRealFolder(const std::string &Path, Listing &Entries) {
  std::ignore = listBelow(Path, Path, /*OpenUp=*/false, Entries);
}

Error listPrivateFolder(const std::string &Place, const std::string &Path,
                        Listing &Entries) {
  chmod(Place.c_str(), S_IRWXU);
  if (std::error_code Problem =
          listBelow(Place, Path, /*OpenUp=*/true, Entries))
    return cannotTell("cannot list the files that the program wrote: " +
                      Problem.message());
  return Error::success();
}

FileChanges changesBetween(const Listing &Before, const Listing &After,
                           StringRef WorkingFolder) {
  std::string Prefix = WorkingFolder.rtrim('/').str() + "/";
  auto NameOf = [&](StringRef Path) {
    Path.consume_front(Prefix);
    return Path.str();
  };
  FileChanges Changes;
  for (const auto &[Path, Old] : Before)
    if (!findLike(After, Path, Old))
      (S_ISDIR(Old.Status.st_mode) ? Changes.RemovedFolders
                                   : Changes.RemovedFiles)
          .insert(NameOf(Path));
  for (const auto &[Path, New] : After) {
    const ListedEntry *Old = findLike(Before, Path, New);
    mode_t Mode = New.Status.st_mode;
    if (S_ISDIR(Mode) && !Old)
      Changes.MadeFolders.insert(NameOf(Path));
    else if (S_ISLNK(Mode) && (!Old || Old->Target != New.Target))
      Changes.MadeLinks[NameOf(Path)] = New.Target;
    else if (S_ISREG(Mode) && (!Old || !isUnwritten(Path, *Old, New)))
      Changes.Written[NameOf(Path)] = New.Place;
  }
  return Changes;
}

void removePrivateFolder(const std::string &Place) {
  std::error_code Problem;
  fs::remove_all(Place, Problem);
  if (!Problem)
    return;
  Listing Unused;
  consumeError(listPrivateFolder(Place, "/", Unused));
  fs::remove_all(Place, Problem);
}

uint64_t bytesBelow(const std::string &Place) {
  Listing Entries;
  listRealFolder(Place, Entries);
  uint64_t Bytes = 0;
  for (const auto &[Path, Entry] : Entries)
    Bytes += Entry.Status.st_blocks * S_BLKSIZE;
  return Bytes;
}

} // namespace gpuport

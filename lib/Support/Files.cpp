#include "Support/Files.h"

#include "Support/Error.h"
#include "Support/Signals.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <filesystem>
#include <unistd.h>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace gpuport {
namespace {

std::error_code writeAll(int Descriptor, StringRef Contents) {
  raw_fd_ostream OS(Descriptor, /*shouldClose=*/false);
  OS << Contents;
  OS.flush();
  std::error_code Problem = OS.error();
  OS.clear_error();
  return Problem;
}

std::error_code writeInPlace(StringRef Path, StringRef Contents) {
  int Descriptor = -1;
  if (std::error_code Problem = fs::openFileForWrite(Path, Descriptor))
    return Problem;
  std::error_code Problem = writeAll(Descriptor, Contents);
  std::error_code Closing = fs::closeFile(Descriptor);
  return Problem ? Problem : Closing;
}

std::error_code replaceFile(StringRef Path, StringRef Contents) {
  if (StringRef Folder = sys::path::parent_path(Path); !Folder.empty())
    if (std::error_code Problem = fs::create_directories(Folder))
      return Problem;
  Expected<fs::TempFile> Draft = fs::TempFile::create(Path + ".%%%%%%.tmp");
  if (!Draft)
    return errorToErrorCode(Draft.takeError());
  std::error_code Problem = writeAll(Draft->FD, Contents);
  // A quota or a network may refuse the text only when it is flushed.
  if (ErrorOr<fs::perms> Old = fs::getPermissions(Path); Old && !Problem)
    Problem = fsync(Draft->FD) == 0 ? fs::setPermissions(Draft->FD, *Old)
                                    : errnoAsErrorCode();
  if (!Problem)
    return errorToErrorCode(Draft->keep(Path));
  consumeError(Draft->discard());
  return Problem;
}

} // namespace

Expected<std::string> readFile(StringRef Path) {
  auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  if (!Buffer)
    return usageError("cannot read '" + Path +
                      "': " + Buffer.getError().message());
  return (*Buffer)->getBuffer().str();
}

Error writeFile(StringRef Path, StringRef Contents) {
  haltIfEnding();
  std::error_code Problem;
  SmallString<256> Real;
  if (fs::is_directory(Path))
    Problem = std::make_error_code(std::errc::is_a_directory);
  else if (fs::exists(Path) && !fs::is_regular_file(Path))
    Problem = writeInPlace(Path, Contents); // A pipe, or /dev/null.
  else
    Problem =
        replaceFile(fs::real_path(Path, Real) ? Path : Real.str(), Contents);
  if (Problem)
    return usageError("cannot write '" + Path + "': " + Problem.message());
  return Error::success();
}

Error copyFile(const std::string &From, const std::string &To) {
  std::string Draft = To + ".partial";
  std::error_code Problem, Ignored;
  std::filesystem::create_directories(
      sys::path::parent_path(absolutePath(To)).str(), Problem);
  std::filesystem::remove(Draft, Ignored);
  if (!Problem && fs::is_regular_file(From))
    std::filesystem::copy_file(From, Draft, Problem);
  else if (!Problem)
    std::filesystem::copy_symlink(From, Draft, Problem);
  if (!Problem)
    Problem = fs::rename(Draft, To);
  if (!Problem)
    return Error::success();
  std::filesystem::remove(Draft, Ignored);
  return usageError("cannot copy '" + From + "' to '" + To +
                    "': " + Problem.message());
}

std::map<std::string, std::string> filesBelow(StringRef Folder, Links Policy) {
  std::map<std::string, std::string> Files;
  std::error_code Problem;
  for (fs::recursive_directory_iterator
           Entry(Folder, Problem, /*follow_symlinks=*/false),
       End;
       Entry != End; Entry.increment(Problem))
    if (ErrorOr<fs::basic_file_status> Status = Entry->status();
        Status && (is_regular_file(*Status) ||
                   (Policy == Links::List && is_symlink_file(*Status))))
      Files[StringRef(Entry->path())
                .drop_front(Folder.size())
                .ltrim('/')
                .str()] = Entry->path();
  return Files;
}

bool canWriteTo(StringRef Folder) {
  return !fs::create_directories(Folder) && fs::can_write(Folder);
}

std::string joinPath(const Twine &Folder, const Twine &Name) {
  SmallString<256> Path;
  sys::path::append(Path, Folder, Name);
  return Path.str().str();
}

std::string absolutePath(const Twine &Path) {
  SmallString<256> Result;
  Path.toVector(Result);
  if (!fs::make_absolute(Result))
    sys::path::remove_dots(Result);
  return Result.str().str();
}

bool isWithin(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.starts_with('/'));
}

Expected<TemporaryFolder> TemporaryFolder::create(StringRef Prefix) {
  haltIfEnding();
  SmallString<128> Path;
  if (std::error_code Problem = fs::createUniqueDirectory(Prefix, Path))
    return usageError("cannot create a temporary folder: " + Problem.message(),
                      sys::path::is_absolute(Prefix)
                          ? ""
                          : "set TMPDIR to a folder that can be written");
  removeFolderOnSignal(Path);
  return TemporaryFolder(Path.str().str());
}

TemporaryFolder::TemporaryFolder(TemporaryFolder &&Other) noexcept
    : Path(std::exchange(Other.Path, "")) {}

TemporaryFolder::~TemporaryFolder() {
  if (Path.empty())
    return;
  // LLVM's removal leaves pipes and devices, which programs may have made.
  std::error_code Ignored;
  std::filesystem::remove_all(Path, Ignored);
  keepFolderOnSignal(Path);
}

} // namespace gpuport

#include "Support/Files.h"

#include "Support/Error.h"
#include "Support/Signals.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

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
  if (ErrorOr<fs::perms> Old = fs::getPermissions(Path); Old && !Problem)
    Problem = fs::setPermissions(Draft->FD, *Old);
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

Expected<TemporaryFolder> TemporaryFolder::create() {
  SmallString<128> Path;
  if (std::error_code Problem = fs::createUniqueDirectory("gpuport", Path))
    return usageError("cannot create a temporary folder: " + Problem.message(),
                      "set TMPDIR to a folder that can be written");
  removeFolderOnSignal(Path);
  return TemporaryFolder(Path.str().str());
}

TemporaryFolder::TemporaryFolder(TemporaryFolder &&Other) noexcept
    : Path(std::exchange(Other.Path, "")) {}

TemporaryFolder::~TemporaryFolder() {
  if (Path.empty())
    return;
  std::ignore = fs::remove_directories(Path);
  keepFolderOnSignal(Path);
}

} // namespace gpuport

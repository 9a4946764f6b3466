#include "Execute/Adapter.h"

#include "Support/Error.h"
#include "Support/Paths.h"
#include "Support/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SHA1.h"
#include "llvm/Support/xxhash.h"

#include <mutex>

using namespace llvm;

namespace gpuport {
namespace {

std::string sourceRoot() { return resourcePath("adapter"); }

/// Every shipped header and source file, sorted.
Expected<std::vector<std::string>> shippedFiles() {
  std::vector<std::string> Files;
  std::error_code Problem;
  for (sys::fs::recursive_directory_iterator Entry(sourceRoot(), Problem), End;
       !Problem && Entry != End; Entry.increment(Problem))
    if (Entry->type() != sys::fs::file_type::directory_file)
      Files.push_back(Entry->path());
  if (Problem || Files.empty())
    return usageError("the runtime's sources are missing from '" +
                          sourceRoot() + "'",
                      "build or install gpuport again");
  sort(Files);
  return Files;
}

/// Clang's arguments but for the output. The sources are compiled as one, so
/// that the vendor's headers are parsed once.
std::vector<std::string> command(const Sdk &Kit, ArrayRef<std::string> Files) {
  bool IsHip = Kit.Lang == Language::Hip;
  std::vector<std::string> Arguments = {
      llvmToolPath("clang++"), "-std=c++20", "-O1",       "-fPIC", "-w",
      "-ffp-contract=off",     "-I",         sourceRoot()};
  append_range(Arguments, sanitizerFlags());
  if (IsHip)
    Arguments.push_back("-D__HIP_PLATFORM_AMD__");
  // A system folder must keep its place in the search.
  for (const std::string &Folder : Kit.IncludeFolders)
    if (Folder != "/usr/include")
      append_range(Arguments, std::array<std::string, 2>{"-isystem", Folder});
  for (const std::string &File : Files) {
    StringRef Folder = sys::path::filename(sys::path::parent_path(File));
    if (File.ends_with(".cpp") && Folder != (IsHip ? "Cuda" : "Hip"))
      append_range(Arguments, std::array<std::string, 2>{"-include", File});
  }
  append_range(Arguments,
               std::array<std::string, 4>{"-c", "-x", "c++", "/dev/null"});
  return Arguments;
}

/// Changes with the sources, the compiler or the SDK, but not with where
/// gpuport is. Installing a library's headers changes their folder's time.
Expected<std::string> fingerprint(const Sdk &Kit, ArrayRef<std::string> Files) {
  SHA1 Hash;
  Hash.update(GPUPORT_SANITIZER_FLAGS);
  for (const std::string &File : Files) {
    Expected<std::string> Text = readFile(File);
    if (!Text)
      return Text.takeError();
    Hash.update(*Text);
  }
  std::vector<std::string> Tools = Kit.IncludeFolders;
  Tools.push_back(llvmToolPath("clang++"));
  for (const std::string &Path : Tools) {
    sys::fs::file_status Status;
    if (!sys::fs::status(Path, Status))
      Hash.update(Path +
                  itostr(sys::toTimeT(Status.getLastModificationTime())));
  }
  return (Twine(languageName(Kit.Lang)) + "-" + Twine(Kit.Major) + "." +
          Twine(Kit.Minor) + "-" + toHex(Hash.final(), /*LowerCase=*/true))
      .str();
}

/// What follows the object in its cache entry. The linker reads no further than
/// the object's own tables say.
std::string sealOf(StringRef Key, StringRef Code) {
  return utohexstr(xxh3_64bits(Code) ^ xxh3_64bits(Key), /*LowerCase=*/true,
                   /*Width=*/16);
}

bool isIntact(StringRef Key, StringRef Path) {
  std::string Entry = expectedToOptional(readFile(Path)).value_or("");
  size_t SealSize = sealOf(Key, "").size();
  return Entry.size() > SealSize &&
         Entry.ends_with(sealOf(Key, StringRef(Entry).drop_back(SealSize)));
}

Error compileAdapter(const Sdk &Kit, ArrayRef<std::string> Files,
                     const std::string &Output) {
  ProcessRequest Request{.Arguments = command(Kit, Files)};
  Request.Arguments.push_back("-o" + Output);
  Expected<ProcessResult> Result = runProcess(Request);
  // A BLAS or random-number header of an unknown version must not stop the
  // programs that do not use it. Those that do then stop at their first call.
  if (Result && Result->Ending == ProcessResult::Exited && Result->Code == 1) {
    Request.Arguments.push_back("-DGPUPORT_WITHOUT_LIBRARIES");
    Result = runProcess(Request);
  }
  if (!Result)
    return Result.takeError();
  if (!Result->succeeded())
    return cannotTell(Twine("the virtual GPU does not support the ") +
                          languageName(Kit.Lang) + " SDK in '" + Kit.Root +
                          "':\n" + Result->Errors,
                      "use CUDA 12 or 13, and ROCm 6 or 7");
  return Error::success();
}

} // namespace

std::vector<std::string> sanitizerFlags() {
  SmallVector<StringRef> Flags;
  SplitString(GPUPORT_SANITIZER_FLAGS, Flags);
  return {Flags.begin(), Flags.end()};
}

Expected<std::string> adapterObject(const Sdk &Kit,
                                    const TemporaryFolder &Scratch) {
  Expected<std::vector<std::string>> Files = shippedFiles();
  if (!Files)
    return Files.takeError();
  Expected<std::string> Key = fingerprint(Kit, *Files);
  if (!Key)
    return Key.takeError();
  std::string Object = cachePath("adapters/" + *Key + ".o");

  // Threads that need the same adapter wait for the first to compile it.
  static std::mutex CudaLock, HipLock;
  std::scoped_lock Only(Kit.Lang == Language::Cuda ? CudaLock : HipLock);
  if (isIntact(*Key, Object))
    return Object;
  std::string Fresh = Scratch.file("adapter.o");
  if (Error Problem = compileAdapter(Kit, *Files, Fresh))
    return Problem;
  // Processes that race to get here each write the same, whole file.
  Expected<std::string> Code = readFile(Fresh);
  consumeError(Code ? writeFile(Object, *Code + sealOf(*Key, *Code))
                    : Code.takeError());
  return Fresh;
}

} // namespace gpuport

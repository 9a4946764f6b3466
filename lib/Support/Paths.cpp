#include "Support/Paths.h"

#include "Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace gpuport {

std::string executablePath() {
  return sys::fs::getMainExecutable(nullptr, nullptr);
}

std::string resourcePath(const Twine &Name) {
  static const std::string Prefix =
      sys::path::parent_path(sys::path::parent_path(executablePath())).str();
  return joinPath(Prefix + "/lib/gpuport", Name);
}

std::string cachePath(const Twine &Name) {
  if (auto Chosen = sys::Process::GetEnv("GPUPORT_CACHE");
      Chosen && !Chosen->empty())
    return joinPath(absolutePath(*Chosen), Name);
  SmallString<128> Folder;
  if (!sys::path::cache_directory(Folder))
    sys::path::system_temp_directory(/*erasedOnReboot=*/false, Folder);
  return joinPath(Folder + "/gpuport", Name);
}

std::string llvmToolPath(const Twine &Name) {
  return joinPath(GPUPORT_LLVM_BIN_DIR, Name);
}

} // namespace gpuport

#include "Frontend/Sdk.h"

#include "Support/Error.h"
#include "Support/Paths.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace gpuport {

Expected<Sdk> findSdk(Language Lang, StringRef ChosenRoot) {
  Sdk Found{.Lang = Lang, .Root = ChosenRoot.str()};
  if (Found.Root.empty())
    Found.Root =
        Lang == Language::Cuda ? "/usr/local/cuda" : cachePath("sdk/rocm/usr");
  Found.IncludeFolders = {Found.Root + "/include"};
  if (Lang == Language::Cuda) {
    Found.IncludeFolders.push_back(Found.Root + "/include/cccl");
    Found.DeviceLibraries = Found.Root + "/nvvm/libdevice";
  } else {
    Found.DeviceLibraries =
        Found.Root + "/lib/llvm-21/lib/clang/21/amdgcn/bitcode";
  }
  if (!sys::fs::is_directory(Found.DeviceLibraries))
    return usageError(Twine("no ") + languageName(Lang) + " SDK in '" +
                      Found.Root + "'");
  return Found;
}

} // namespace gpuport

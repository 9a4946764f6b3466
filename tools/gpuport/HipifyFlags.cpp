#include "HipifyFlags.h"

#include "ProjectFlags.h"

using namespace llvm;

namespace gpuport {
namespace {

struct OtherFlag {
  StringRef Name;
  bool TakesValue;
  /// What to use. Empty if gpuport does that anyway, or it makes no difference.
  StringRef Remedy;
};

constexpr OtherFlag OtherFlags[] = {
    {"experimental", false},
    {"cuda-gpu-arch", true},
    {"clang-resource-directory", true},
    {"default-preprocessor", false},
    {"skip-excluded-preprocessor-conditional-blocks", false},
    {"no-undocumented-features", false},
    {"no-warnings-on-undocumented-features", false},
    {"save-temps", false},
    {"temp-dir", true},
    {"use-hip-data-types", false},
    {"roc", false,
     "leave it out: the port calls hipBLAS, hipSPARSE and the like, which run "
     "on rocBLAS and rocSPARSE"},
    {"miopen", false,
     "leave it out: each use of cuDNN is reported, to be ported to MIOpen by "
     "hand"},
    {"whitelist", true,
     "leave it out: a name that your code declares is never renamed, and "
     "--exclude leaves files alone"}};

} // namespace

HipifyFlags::HipifyFlags(cl::SubCommand &Owner)
    : ExcludedFolders("exclude-dirs", cl::sub(Owner), cl::Hidden,
                      cl::CommaSeparated),
      ExcludedFiles("exclude-files", cl::sub(Owner), cl::Hidden,
                    cl::CommaSeparated),
      ExtraArguments("extra-arg", cl::sub(Owner), cl::Hidden) {
  for (const OtherFlag &Flag : OtherFlags)
    Others.emplace_back(Flag.Name, cl::sub(Owner), cl::Hidden,
                        Flag.TakesValue ? cl::ValueRequired
                                        : cl::ValueOptional);
}

Error HipifyFlags::addTo(ProjectSpec &Spec) const {
  for (auto [Flag, Option] : zip_equal(OtherFlags, Others))
    if (!Flag.Remedy.empty() && Option.getNumOccurrences() > 0)
      return usageError("gpuport has no counterpart of HIPIFY's -" + Flag.Name,
                        Flag.Remedy);
  append_range(Spec.Excludes, ExcludedFolders);
  append_range(Spec.Excludes, ExcludedFiles);
  return addCompilerFlags(ExtraArguments, Spec.Compile);
}

} // namespace gpuport

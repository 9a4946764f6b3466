#include "Translate/Rewrites/StandIns.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace gpuport {

std::string targetForAnyCall(const FilePort &F, const ApiName &Name) {
  bool AsSm90 = F.Notes.Traits.ReadsArchitecture;
  if (Name.Hip == "hipDeviceGetAttribute") {
    std::string Ask = F.Options.Warp == WarpMode::Native
                          ? "gpuport::get_attribute"
                          : "gpuport::get_warp_size";
    return AsSm90 ? "gpuport::get_attribute_as_sm90<" + Ask + ">" : Ask;
  }
  StringRef Target = StringSwitch<StringRef>(Name.Hip)
                         .Case("hipDeviceSetLimit", "gpuport::set_limit")
                         .Case("hipDeviceGetLimit", "gpuport::get_limit")
                         .Case("hipblasSetMathMode", "gpuport::set_math_mode")
                         .Default(Name.target());
  if (!AsSm90)
    return Target.str();
  return StringSwitch<StringRef>(Name.Cuda)
      .Case("cudaGetDeviceProperties", "gpuport::get_properties_as_sm90")
      .Case("cuDeviceComputeCapability", "gpuport::get_capability_as_sm90")
      .Case("cudaFuncGetAttributes", "gpuport::get_kernel_attributes_as_sm90")
      .Default(Target)
      .str();
}

} // namespace gpuport

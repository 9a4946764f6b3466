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

std::optional<ComputeTypePlace> computeTypePlace(const ApiName &Name) {
  StringRef Hip = Name.Hip;
  Hip.consume_back("_64");
  return StringSwitch<std::optional<ComputeTypePlace>>(Hip)
      .Case("hipblasGemmEx", ComputeTypePlace{17, 19, true})
      .Case("hipblasGemmBatchedEx", ComputeTypePlace{18, 20, true})
      .Case("hipblasGemmStridedBatchedEx", ComputeTypePlace{21, 23, true})
      .Case("hipblasLtMatmulDescCreate", ComputeTypePlace{1, 3, false})
      .Default(std::nullopt);
}

} // namespace gpuport

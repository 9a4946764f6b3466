// The port's device code reads __CUDA_ARCH__ as 900. Where its value matters,
// host code must be told the same capability, 9.0, or the two would choose
// different layouts and launch shapes.

#include "Translate/FilePort.h"
#include "Translate/Rewrites/Rewrites.h"

using namespace llvm;

namespace gpuport {

/// Whether the call at \p Name plainly asks for another attribute.
static bool asksForOther(const FilePort &F, int Name) {
  std::optional<std::vector<TokenSpan>> Arguments = F.Code.arguments(Name);
  const ApiName *Attribute =
      Arguments && Arguments->size() == 3 && (*Arguments)[1].size() == 1
          ? F.apiAt((*Arguments)[1].First)
          : nullptr;
  return Attribute && !Attribute->Hip.contains("ComputeCapability");
}

void portCapability(FilePort &F) {
  if (!F.Notes.Traits.ReadsArchitecture)
    return;
  auto Mentions = [&](ArrayRef<StringRef> Words) {
    return any_of(
        Words, [&](StringRef Word) { return F.Program.Words.contains(Word); });
  };
  bool AsksAttribute = Mentions(
      {"cudaDevAttrComputeCapabilityMajor", "cudaDevAttrComputeCapabilityMinor",
       "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR",
       "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR"});
  bool AsksWarpSize =
      F.Options.Warp != WarpMode::Native &&
      Mentions({"cudaDevAttrWarpSize", "CU_DEVICE_ATTRIBUTE_WARP_SIZE"});
  for (int I : F.Code.indices()) {
    const Token &Word = F.Code[I];
    if (!F.freeApiAt(I) || F.Code.isDeclared(I))
      continue;
    if (Word == "cudaGetDeviceProperties" && Mentions({"major", "minor"}))
      F.replace(I, "gpuport::get_properties_as_sm90");
    else if (Word.is({"cudaDeviceGetAttribute", "cuDeviceGetAttribute"}) &&
             AsksAttribute && !asksForOther(F, I))
      F.replace(I,
                AsksWarpSize
                    ? "gpuport::get_attribute_as_sm90<gpuport::get_warp_size>"
                    : "gpuport::get_attribute_as_sm90");
    else if (Word == "cuDeviceComputeCapability")
      F.replace(I, "gpuport::get_capability_as_sm90");
    else if (Word == "cudaFuncGetAttributes" &&
             Mentions({"ptxVersion", "binaryVersion"}))
      F.replace(I, "gpuport::get_kernel_attributes_as_sm90");
  }
}

} // namespace gpuport

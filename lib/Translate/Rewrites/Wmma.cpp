// nvcuda::wmma becomes the support code's namespace of that name.

#include "Translate/FilePort.h"
#include "Translate/Rewrites/Rewrites.h"

using namespace llvm;

namespace gpuport {
namespace {

/// NVIDIA's headers for matrices and 8-bit floats also declare bfloat16.
void includeBFloat(FilePort &F) {
  if (!F.Program.Words.contains("__nv_bfloat16") &&
      !F.Program.Words.contains("nv_bfloat16") &&
      !F.Program.Words.contains("__nv_bfloat162"))
    return;
  for (const DirectiveLine &Line : F.Code.directives())
    if (std::optional<IncludedName> Header = F.Code.includedName(Line);
        Header && is_contained({"mma.h", "cuda_fp8.h"}, Header->Name) &&
        !F.Code.text().contains("cuda_bf16.h"))
      F.Notes.Headers.insert("hip/hip_bf16.h");
}

} // namespace

void portWmma(FilePort &F) {
  includeBFloat(F);
  if (!F.Program.Words.contains("nvcuda") ||
      F.Notes.UserNames.contains("nvcuda"))
    return;
  const Tokens &Code = F.Code;
  for (int I : Code.find("experimental"))
    if (Code[I - 2] == "nvcuda")
      F.unported(I, "'nvcuda::experimental' has no port",
                 "use cuda::pipeline and cuda::barrier, which are ported");
    else if (Code[I - 2] == "wmma" || Code[I + 2] == "precision")
      F.unported(I, "fragments of 4-bit and 1-bit numbers have no port",
                 adviceFor("wmma"));
  for (int I : Code.find("nvcuda")) {
    F.replace(I, "gpuport::nvcuda");
    F.Support.insert("nvcuda::wmma");
  }
  if (std::vector<int> Products = Code.find("mma_sync"); !Products.empty())
    F.report(Products.front(), checks::Differs, Severity::Note,
             "the port computes an H100's results without AMD's matrix cores, "
             "and so more slowly",
             "for speed, rewrite the kernel with rocWMMA, or call hipBLAS");
  if (F.Options.Warp == WarpMode::Native)
    for (int I : Code.find("nvcuda"))
      F.report(I, checks::WarpSize, Severity::Warning,
               "a fragment still belongs to 32 lanes",
               "number the warps that share out the tiles by 32, not warpSize");
}

} // namespace gpuport

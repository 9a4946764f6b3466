// Why something has no port, and what to do about it.

#include "Translate/Rewrites/Rewrites.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace gpuport {
namespace {

struct Advice {
  /// Matches a name, a header or a PTX opcode, in either case.
  StringLiteral Pattern;
  StringLiteral Help;
};

constexpr Advice Advices[] = {
    {"mma|^(ld|st)matrix|^tcgen",
     "AMD's matrix cores use other shapes and register layouts; rewrite this "
     "with wmma's 16-bit or 8-bit fragments or with rocWMMA, or call hipBLAS"},
    {"^v(add|sub|absdiff|min|max|sh[lr]|mad|set)\\.",
     "for some operands, NVIDIA's GPUs do not give this form's documented "
     "result; write what you mean in C++"},
    {"cluster", "AMD GPUs have no thread block clusters; exchange the data "
                "through global memory, between kernels"},
    {"LaunchDevice|ParameterBuffer|StreamTailLaunch|StreamFireAndForget",
     "AMD GPUs cannot launch kernels from kernels; launch from the host"},
    {"barrier|pipeline|^cp\\.|^bar\\.|arrive",
     "AMD GPUs have no barriers in memory and no bulk copies; use "
     "cuda::barrier and cuda::memcpy_async, which are ported"},
    {"^cuda/|^cuda::|^nv/", "this part of libcu++ has no stand-in; use the "
                            "standard library or AMD's libhipcxx"},
    {"cvta", "only addresses in shared and global memory are ported as "
             "integers; use the pointer itself"},
    {"Lod$|Grad$|gather|mipmap|^surf|^cuda(Graphics|GL|Array|GetTexture)",
     "gfx942 has no texture hardware, and the port's textures in plain memory "
     "do not go this far; read the memory directly"},
    {"^cudnn", "AMD's counterpart is MIOpen, whose interface differs"},
    {"^cublasLt", "hipBLASLt has fewer settings; do without this one, and take "
                  "the algorithm that the heuristic gives"},
    {"^nvml", "AMD's counterpart is the AMD SMI library"},
    {"^npp", "AMD's nearest counterpart is RPP, whose interface differs"},
    {"^nvjpeg", "AMD's counterpart is rocJPEG, whose interface differs"},
    {"^cupti|^__pm|prof_trigger", "AMD's counterpart is ROCprofiler-SDK"},
    {"^nvtx", "ROCTX has only plain marks and ranges: use roctxMark, "
              "roctxRangePush and roctxRangePop"},
};

} // namespace

StringRef adviceFor(StringRef Name) {
  for (const Advice &Each : Advices)
    if (Regex(Each.Pattern, Regex::IgnoreCase).match(Name))
      return Each.Help;
  return "do without it, or keep it for NVIDIA GPUs under "
         "#ifdef __HIP_PLATFORM_NVIDIA__";
}

} // namespace gpuport

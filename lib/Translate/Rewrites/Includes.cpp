// Finds what each #include becomes. Opening.cpp writes those of the vendor's
// headers, since which of them are repeats depends on the top of the file.

#include "Translate/FilePort.h"
#include "Translate/Rewrites/Rewrites.h"

using namespace llvm;

namespace gpuport {
namespace {

std::optional<std::string> portedLibraryHeader(StringRef Name) {
  // hipCUB lays out its parts differently, and has one header for them all.
  if (Name.starts_with("cub/"))
    return "hipcub/hipcub.hpp";
  if (Name.consume_front("thrust/system/cuda/"))
    return ("thrust/system/hip/" + Name).str();
  if (Name.starts_with("thrust/"))
    return Name.str();
  return portedLibcudacxxHeader(Name);
}

void portInclude(FilePort &F, const DirectiveLine &Line,
                 const IncludedName &Header, const std::string &Hip) {
  ++(Hip.empty() ? F.Statistics.Unported
                 : F.Statistics.Ported)[Header.Name.str()];
  if (Hip.empty())
    return F.unported(Line.Span.First + 2,
                      "'" + Header.Name + "' has no counterpart in HIP",
                      adviceFor(Header.Name));
  // These give hipBLAS the complex, half and data types that cuBLAS has.
  bool IsLt = Hip == "hipblaslt/hipblaslt.h";
  if (Hip == "hipblas/hipblas.h" || IsLt)
    F.Notes.Edits.insertLines(F.Code.lineStart(F.Code[Line.Span.First].Offset),
                              ("#define HIPBLAS_V2 1" + F.Code.newline() +
                               "#define HIPBLAS_USE_HIP_HALF 1" +
                               F.Code.newline())
                                  .str(),
                              F.Rewrite, /*Rank=*/4);
  // cuBLASLt's header brings in cuBLAS's.
  if (IsLt)
    F.Notes.Edits.insertLines(
        F.Code.lineStart(F.Code[Line.Span.First].Offset),
        ("#include <hipblas/hipblas.h>" + F.Code.newline()).str(), F.Rewrite,
        /*Rank=*/5);
  // Each of these brings in the others' types in CUDA, and not in HIP.
  auto Mentions = [&](StringRef Type) {
    return any_of(F.Code.indices(), [&](int I) {
      return F.Code[I].Text.contains(Type) && F.apiAt(I);
    });
  };
  if (Hip == "hip/hip_bf16.h" && Mentions("half") &&
      !F.Code.text().contains("cuda_fp16.h"))
    F.Notes.Headers.insert("hip/hip_fp16.h");
  if (Hip == "hipblas/hipblas.h" && Mentions("bfloat16") &&
      !F.Code.text().contains("cuda_bf16.h"))
    F.Notes.Headers.insert("hip/hip_bf16.h");
  F.Includes.push_back({&Line, Hip});
}

/// Many of NVIDIA's headers bring in assert, and HIP's do not.
void includeAssert(FilePort &F) {
  bool IsUsed = any_of(F.Code.find("assert"), [&](int I) {
    return F.Notes.VendorUses.contains(F.Code[I].Offset);
  });
  if (IsUsed && F.Code.find("NDEBUG").empty() &&
      none_of(F.Code.directives(), [&](const DirectiveLine &Line) {
        std::optional<IncludedName> Header = F.Code.includedName(Line);
        return Header && is_contained({"assert.h", "cassert"}, Header->Name);
      }))
    F.Notes.Headers.insert("assert.h");
}

} // namespace

std::optional<std::string> portedHeader(StringRef Name) {
  if (const ApiName *Header = findApiName(Name);
      Header && Header->Kind == NameKind::Header)
    return Header->Hip.str();
  return portedLibraryHeader(Name);
}

void portIncludes(FilePort &F) {
  includeAssert(F);
  for (const DirectiveLine &Line : F.Code.directives()) {
    std::optional<IncludedName> Header = F.Code.includedName(Line);
    if (!Header)
      continue;
    std::optional<std::string> Hip = portedHeader(Header->Name);
    if (Hip && !F.Notes.UserIncludes.contains(F.Code[Line.Span.First].Offset))
      portInclude(F, Line, *Header, *Hip);
  }
}

} // namespace gpuport

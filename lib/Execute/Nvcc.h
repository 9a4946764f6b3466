// Asking NVIDIA's compiler whether it can build what we could not. The answers
// come from whether it succeeds, and never from what it prints.

#ifndef GPUPORT_EXECUTE_NVCC_H
#define GPUPORT_EXECUTE_NVCC_H

#include "Execute/Build.h"

namespace gpuport {

enum class NvccAnswer {
  Accepts,
  Refuses,
  /// There is no nvcc, or it cannot even build an empty program.
  Unknown,
};

/// Those of Clang's \p Flags that nvcc has too, in its spelling.
std::vector<std::string> flagsForNvcc(llvm::ArrayRef<std::string> Flags);

/// Whether nvcc compiles \p File, given the flags for any features that it
/// uses.
NvccAnswer askNvccToCompile(const SourceFile &File,
                            const CompileOptions &Options, const Sdk &Kit);

/// Whether nvcc links \p Files into a program, given the SDK's libraries, with
/// or without relocatable device code.
NvccAnswer askNvccToLink(llvm::ArrayRef<SourceFile> Files,
                         const BuildOptions &Options, const Sdk &Kit);

} // namespace gpuport

#endif

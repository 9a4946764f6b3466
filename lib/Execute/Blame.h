// Whose failure it is that a program does not build: ExitCode::Problem if it is
// the program's, and CannotTell if it is ours or the machine's.

#ifndef GPUPORT_EXECUTE_BLAME_H
#define GPUPORT_EXECUTE_BLAME_H

#include "Execute/Build.h"

namespace gpuport {

/// Asks nvcc, if there is one, about CUDA in which Clang found \p Errors.
BuildResult judgeCompileErrors(const SourceFile &File,
                               std::vector<Finding> Errors,
                               const CompileOptions &Options);

/// Code that the GPU could not hold is a finding; bad usage stays an error.
llvm::Expected<BuildResult> judgeLoweringError(llvm::Error E,
                                               const SourceFile &File);

/// A first judgement, from the linker's \p Output alone.
BuildResult judgeLinkErrors(llvm::StringRef Output);

/// If the link of the CUDA program that is made of \p Files has failed, lets
/// nvcc, if there is one, decide whose failure that is.
llvm::Expected<BuildResult> confirmLink(llvm::Expected<BuildResult> Linked,
                                        llvm::ArrayRef<SourceFile> Files,
                                        const BuildOptions &Options);

} // namespace gpuport

#endif

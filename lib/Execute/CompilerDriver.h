// Carrying out a command line meant for nvcc or hipcc, for the virtual GPU.

#ifndef GPUPORT_EXECUTE_COMPILERDRIVER_H
#define GPUPORT_EXECUTE_COMPILERDRIVER_H

#include "Execute/Build.h"
#include "Frontend/CompilerCommand.h"

namespace gpuport {

/// Compiles, archives or links as \p Command says, on top of \p Options. If
/// that names no GPU, \p Lang, the architectures and then the inputs choose
/// one.
/// \p Output gets the rules of -M, if no file is named for them.
llvm::Expected<BuildResult> driveCompiler(const CompilerCommand &Command,
                                          BuildOptions Options,
                                          std::optional<Language> Lang,
                                          llvm::raw_ostream &Output);

/// The executable or archive that \p Command makes, if it makes one.
std::string linkedPath(const CompilerCommand &Command);

} // namespace gpuport

#endif

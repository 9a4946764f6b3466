// Carrying Makefiles and CMake files over to HIP. They are programs, and only
// their common patterns are known: the rest is left, and reported.

#ifndef GPUPORT_TRANSLATE_PROJECT_BUILDFILES_H
#define GPUPORT_TRANSLATE_PROJECT_BUILDFILES_H

#include "Report/Finding.h"

namespace gpuport {

enum class BuildSystem { None, Make, CMake };

BuildSystem buildSystemOf(llvm::StringRef Path);

/// \p Extension is what ".cu" becomes.
std::string portBuildFile(llvm::StringRef Path, llvm::StringRef Text,
                          llvm::StringRef Extension,
                          std::vector<Finding> &Findings);

} // namespace gpuport

#endif

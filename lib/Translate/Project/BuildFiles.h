// Carrying Makefiles and CMake files over to HIP. They are programs, and only
// their common patterns are known: the rest is left, and reported.

#ifndef GPUPORT_TRANSLATE_PROJECT_BUILDFILES_H
#define GPUPORT_TRANSLATE_PROJECT_BUILDFILES_H

#include "Report/Finding.h"

namespace gpuport {

enum class BuildSystem { None, Make, CMake };

BuildSystem buildSystemOf(llvm::StringRef Path);

/// The folders, among those that exist, that the build file seems to search for
/// headers. Paths that depend on a variable are not followed.
std::vector<std::string> includeFoldersOf(llvm::StringRef Path);

/// Warns of each relative path in \p Text that leads out of \p Root, which a
/// copy of that folder loses.
void reportOutsidePaths(llvm::StringRef Path, llvm::StringRef Text,
                        llvm::StringRef Root, std::vector<Finding> &Findings);

/// \p Extension is what ".cu" becomes.
std::string portBuildFile(llvm::StringRef Path, llvm::StringRef Text,
                          llvm::StringRef Extension,
                          std::vector<Finding> &Findings);

} // namespace gpuport

#endif

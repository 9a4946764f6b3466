// The forms in which a project's paths are compared and shown.

#ifndef GPUPORT_PROJECT_PATHS_H
#define GPUPORT_PROJECT_PATHS_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace gpuport {

/// \p Path with links and dots resolved, as far as it exists.
std::string canonicalPath(llvm::StringRef Path);

/// The same for its folder, so that a link to a file stays in its own place.
std::string canonicalPlace(llvm::StringRef Path);

/// The canonical place of \p Path, as a command that runs in \p Folder means
/// it.
std::string resolvePath(llvm::StringRef Folder, llvm::StringRef Path);

/// The innermost folder that holds both canonical paths.
std::string commonFolder(llvm::StringRef First, llvm::StringRef Second);

/// The way from \p Folder to \p Path.
std::string relativePath(llvm::StringRef Path, llvm::StringRef Folder);

/// A canonical \p Path from the working folder, if it lies within that.
std::string shortPath(llvm::StringRef Path);

/// The place in \p To that \p Path has in \p From, which holds it.
std::string movedPath(llvm::StringRef Path, llvm::StringRef From,
                      llvm::StringRef To);

} // namespace gpuport

#endif

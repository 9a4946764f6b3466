// The files that a request covers.

#ifndef GPUPORT_TRANSLATE_PROJECT_INVENTORY_H
#define GPUPORT_TRANSLATE_PROJECT_INVENTORY_H

#include "Frontend/SourceFile.h"
#include "Report/Finding.h"
#include "Support/Files.h"

namespace gpuport {

struct Inventory {
  /// The innermost folder that holds every input, as a real path.
  std::string Root;
  /// Sources and headers.
  std::vector<SourceFile> Code;
  /// The paths of all other files, and of links to folders.
  std::vector<std::string> Others;
  std::vector<Finding> Findings;
  /// Whether an input was a folder.
  bool HasFolder = false;
};

/// Leaves out \p Excluded, version control, and what a build has left behind.
llvm::Expected<Inventory> takeInventory(llvm::ArrayRef<std::string> Inputs,
                                        llvm::StringRef Excluded);

/// \p Path with links and dots resolved, as far as it exists.
std::string canonicalPath(llvm::StringRef Path);

/// The same for its folder, so that a link to a file stays in its own place.
std::string canonicalPlace(llvm::StringRef Path);

/// The innermost folder that holds both canonical paths.
std::string commonFolder(llvm::StringRef First, llvm::StringRef Second);

} // namespace gpuport

#endif

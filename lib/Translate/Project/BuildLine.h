// One line of a build file, and the edits that Make and CMake have in common.

#ifndef GPUPORT_TRANSLATE_PROJECT_BUILDLINE_H
#define GPUPORT_TRANSLATE_PROJECT_BUILDLINE_H

#include "Report/Finding.h"

namespace gpuport {

struct BuildLine {
  /// Replaces every match of an extended regular expression. \p With may name
  /// its groups, as \1.
  bool replace(llvm::StringRef Pattern, llvm::StringRef With);

  bool matches(llvm::StringRef Pattern) const;

  /// Turns nvcc's options into hipcc's. Those that name a GPU become one
  /// \p ArchitectureFlag, which is then cleared.
  void portOptions(std::string &ArchitectureFlag);

  /// Reports the first match of \p Pattern in what is left of the line.
  void report(llvm::StringRef Pattern, Severity Level, llvm::StringRef Problem,
              llvm::StringRef Help);

  /// Without its comment and its line end, which are in Rest.
  std::string Code, Rest;
  Location Where;
  std::vector<Finding> Findings;
};

void portMakefile(std::vector<BuildLine> &Lines);
void portCMakeFile(std::vector<BuildLine> &Lines, llvm::StringRef Extension);

struct CudaLibrary {
  /// As after -l.
  llvm::StringRef Cuda, Hip;
  /// In CMake. Empty if it has none.
  llvm::StringRef Package, Target;
};

/// Null if \p Name is not a CUDA library that has a counterpart.
const CudaLibrary *findLibrary(llvm::StringRef Name);

} // namespace gpuport

#endif

// The static checks. They read a unit that Clang has already parsed, so a
// command that translates and lints a file parses it once.

#ifndef GPUPORT_LINT_LINT_H
#define GPUPORT_LINT_LINT_H

#include "Report/Finding.h"
#include "llvm/Support/Error.h"

#include <set>

namespace clang {
class ASTContext;
} // namespace clang

namespace gpuport {

struct LintOptions {
  /// The names of the checks that are switched off.
  std::set<std::string, std::less<>> Disabled;
};

/// The options for the source file at \p Path: those of the nearest
/// .gpuport.toml, changed by \p Selection, which is the value of --checks.
llvm::Expected<LintOptions> lintOptionsFor(llvm::StringRef Path,
                                           llvm::StringRef Selection = "");

/// Checks the user's code in \p Unit, the host side of a CUDA or HIP file. Call
/// it from ASTConsumer::HandleTranslationUnit. A unit with compile errors gets
/// no findings. Safe from several threads, each with a unit of its own.
std::vector<Finding> lintUnit(clang::ASTContext &Unit,
                              const LintOptions &Options);

} // namespace gpuport

#endif

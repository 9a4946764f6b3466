// The static checks. They read a unit that Clang has already parsed, so a
// command that translates and lints a file parses it once.

#ifndef GPUPORT_LINT_LINT_H
#define GPUPORT_LINT_LINT_H

#include "Frontend/Compile.h"

#include <functional>
#include <set>

namespace clang {
class ASTContext;
} // namespace clang

namespace gpuport {

struct LintOptions {
  /// The names of the checks that are switched off.
  std::set<std::string, std::less<>> Disabled;
  /// Whether NOLINT comments count.
  bool HeedComments = true;
  /// Whether the file is being ported. The checks then leave out what a port
  /// mends, judge by AMD's GPUs, and make what they refuse an error.
  bool IsForPort = false;
  /// Whose warp width and limits count. Null, or a GPU of the other language,
  /// stands for the default of the file's language.
  const Target *Gpu = nullptr;
  /// Whether a CUDA name has no counterpart in HIP. The API map knows, and
  /// lives in a library above this one.
  std::function<bool(llvm::StringRef Name)> LacksHipCounterpart;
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

struct LintResult {
  /// The compiler's errors if the file does not compile.
  std::vector<Finding> Findings;
  bool Compiles = true;
  /// The file's text with the safe fixes applied, and how many those are.
  std::string FixedText;
  unsigned Fixes = 0;
};

/// Parses and checks \p File. Fails only as compile() does.
llvm::Expected<LintResult> lintFile(const SourceFile &File,
                                    CompileOptions Compile,
                                    const LintOptions &Options);

} // namespace gpuport

#endif

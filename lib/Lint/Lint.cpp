#include "Lint/Lint.h"

using namespace llvm;

namespace gpuport {

Expected<LintOptions> lintOptionsFor(StringRef Path, StringRef Selection) {
  return LintOptions{};
}

std::vector<Finding> lintUnit(clang::ASTContext &Unit,
                              const LintOptions &Options) {
  return {};
}

} // namespace gpuport

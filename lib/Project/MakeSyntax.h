// The statements of a Makefile, as they are written.

#ifndef GPUPORT_PROJECT_MAKESYNTAX_H
#define GPUPORT_PROJECT_MAKESYNTAX_H

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace gpuport {

struct MakeStatement {
  enum StatementKind {
    /// Blank lines, comments, and calls such as $(eval ...).
    Other,
    Assignment,
    /// A whole block from "define" to "endef".
    Definition,
    Rule,
    Recipe,
    /// ifeq and its like, else, and endif.
    Conditional,
    Include
  };

  StatementKind Kind = Other;
  /// All its lines. Code and then Rest, which is its comment and its line end.
  llvm::StringRef Whole, Code, Rest;
  unsigned Line = 0;
  /// Of a rule, or of an assignment that holds only for those.
  llvm::StringRef Targets;
  /// The variable, or the directive.
  llvm::StringRef Name;
  /// Such as ":=".
  llvm::StringRef Operator;
  /// What is assigned, a rule's prerequisites, or a directive's operand.
  llvm::StringRef Value;
  /// What follows a rule's ';'.
  llvm::StringRef InlineRecipe;
  bool Overrides = false, Exports = false;
};

/// Every byte of \p Text is in one of them, and they point into it.
std::vector<MakeStatement> parseMakefile(llvm::StringRef Text);

/// The first of \p Characters that is outside $(...), or npos.
size_t findOutsideReferences(llvm::StringRef Text, llvm::StringRef Characters);

} // namespace gpuport

#endif

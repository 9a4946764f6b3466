// Refusing code so deep or so long that Clang, or our walks over its tree,
// would run out of stack, memory or time.

#ifndef GPUPORT_FRONTEND_CODELIMITS_H
#define GPUPORT_FRONTEND_CODELIMITS_H

#include "llvm/ADT/StringRef.h"

#include <functional>

namespace clang {
class DiagnosticsEngine;
class Preprocessor;
class Token;
} // namespace clang

namespace gpuport {

/// How the error about a limit begins.
constexpr llvm::StringLiteral LimitMessage =
    "the code is past gpuport's limit of ";

/// Ends the parse with an error at the first token past a limit. The
/// preprocessor has one watcher, so \p Also is how to have another.
void watchTokens(clang::Preprocessor &PP,
                 std::function<void(const clang::Token &)> Also = {});

/// Whether that has happened, which leaves a tree too large to be worth a walk.
bool isPastLimit(const clang::DiagnosticsEngine &Diagnostics);

} // namespace gpuport

#endif

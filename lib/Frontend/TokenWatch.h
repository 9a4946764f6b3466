// The preprocessor has room for one watcher of tokens, which all must share.

#ifndef GPUPORT_FRONTEND_TOKENWATCH_H
#define GPUPORT_FRONTEND_TOKENWATCH_H

#include <functional>

namespace clang {
class Preprocessor;
class Token;
} // namespace clang

namespace gpuport {

using TokenWatcher = std::function<void(const clang::Token &)>;

/// Installs the front end's own watchers, and \p Also ahead of them.
void watchTokens(clang::Preprocessor &PP, TokenWatcher Also = {});

} // namespace gpuport

#endif

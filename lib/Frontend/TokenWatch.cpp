#include "Frontend/TokenWatch.h"

#include "Frontend/Alignas.h"
#include "Frontend/CodeLimits.h"
#include "Frontend/ExecutionSpaces.h"
#include "clang/Lex/Preprocessor.h"

namespace gpuport {

void watchTokens(clang::Preprocessor &PP, TokenWatcher Also) {
  PP.setTokenWatcher(
      [Also = std::move(Also), Limits = enforceLimits(PP),
       Spaces = mergeExecutionSpaces(PP),
       Alignas = acceptLateAlignas(PP)](const clang::Token &Next) {
        if (Also)
          Also(Next);
        Limits(Next);
        Spaces(Next);
        Alignas(Next);
      });
}

} // namespace gpuport

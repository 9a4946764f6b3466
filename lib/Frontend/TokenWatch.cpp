#include "Frontend/TokenWatch.h"

#include "Frontend/Alignas.h"
#include "Frontend/CodeLimits.h"
#include "Frontend/ExecutionSpaces.h"
#include "Frontend/OmittedWords.h"
#include "Frontend/SharedObjects.h"
#include "clang/Lex/Preprocessor.h"

namespace gpuport {

void watchTokens(clang::Preprocessor &PP, TokenWatcher Also,
                 WordListener OnSupplied) {
  PP.setTokenWatcher([&PP, Also = std::move(Also), Limits = enforceLimits(PP),
                      Spaces = mergeExecutionSpaces(PP),
                      Alignas = acceptLateAlignas(PP),
                      Words = supplyOmittedWords(PP, std::move(OnSupplied))](
                         const clang::Token &Next) {
    if (finishUnconstructed(PP, Next))
      return;
    if (Also)
      Also(Next);
    Limits(Next);
    Spaces(Next);
    Alignas(Next);
    Words(Next);
  });
}

} // namespace gpuport

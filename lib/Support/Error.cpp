#include "Support/Error.h"

using namespace llvm;

namespace gpuport {

char Failure::ID;

Error usageError(const Twine &Message, const Twine &Help) {
  return make_error<Failure>(ExitCode::Usage, Message.str(), Help.str());
}

Error cannotTell(const Twine &Message, const Twine &Help) {
  return make_error<Failure>(ExitCode::CannotTell, Message.str(), Help.str());
}

Failure toFailure(Error E) {
  Failure Result(ExitCode::CannotTell, "", "");
  handleAllErrors(
      std::move(E), [&](const Failure &F) { Result = F; },
      [&](const ErrorInfoBase &Other) { Result.Message = Other.message(); });
  return Result;
}

} // namespace gpuport

// Errors that end a command, and the exit code that each one earns.

#ifndef GPUPORT_SUPPORT_ERROR_H
#define GPUPORT_SUPPORT_ERROR_H

#include "llvm/Support/Error.h"

namespace gpuport {

enum class ExitCode {
  Fine = 0,
  /// The user's code has a problem.
  Problem = 1,
  /// Wrong usage, unreadable input or a missing toolchain.
  Usage = 2,
  /// A gap or limit of gpuport: never a pass, never the user's failure.
  CannotTell = 3,
};

class Failure : public llvm::ErrorInfo<Failure> {
public:
  static char ID;

  Failure(ExitCode Code, std::string Message, std::string Help)
      : Code(Code), Message(std::move(Message)), Help(std::move(Help)) {}

  void log(llvm::raw_ostream &OS) const override { OS << Message; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  ExitCode Code;
  std::string Message;
  /// What to do about it. May be empty.
  std::string Help;
};

llvm::Error usageError(const llvm::Twine &Message,
                       const llvm::Twine &Help = "");

llvm::Error cannotTell(const llvm::Twine &Message,
                       const llvm::Twine &Help = "");

/// Consumes \p E. An error that is not a Failure counts as CannotTell.
Failure toFailure(llvm::Error E);

} // namespace gpuport

#endif

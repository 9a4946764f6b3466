// Choosing the view in which a program runs, and trying another when that one
// cannot be set up or is too narrow for what the program does.

#ifndef GPUPORT_SUPPORT_PRIVATE_PRIVATERUN_H
#define GPUPORT_SUPPORT_PRIVATE_PRIVATERUN_H

#include "Support/Private/FileView.h"

namespace gpuport {

/// The kernel refused a step in setting up a view, so the program never began.
class ViewRefused : public llvm::ErrorInfo<ViewRefused> {
public:
  static char ID;

  ViewRefused(const char *Step, int Problem)
      : Step(Step), Problem(Problem, std::generic_category()) {}

  void log(llvm::raw_ostream &OS) const override {
    OS << "cannot " << Step << " (" << Problem.message() << ')';
  }
  std::error_code convertToErrorCode() const override { return Problem; }

private:
  const char *Step;
  std::error_code Problem;
};

/// Runs the program once. It leaves in FailedWrites what the watcher saw.
using RunInView = llvm::function_ref<llvm::Expected<ProcessResult>(
    const ProcessRequest &, FileView &)>;

/// Does what runProcess promises for a \p Request with private files.
llvm::Expected<ProcessResult> runPrivately(const ProcessRequest &Request,
                                           RunInView Run);

} // namespace gpuport

#endif

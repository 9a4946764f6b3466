// What the user asked to verify, in a form that can wait in a stage until the
// real GPU's results are back.

#ifndef GPUPORT_VERIFY_REQUEST_H
#define GPUPORT_VERIFY_REQUEST_H

#include "Verify/Tree.h"

namespace gpuport {

struct VerifyRequest {
  /// Files or folders. Hip may be empty.
  std::string Cuda, Hip;
  VerifyOptions Options;

  llvm::json::Object save(const Pairing &Pairs) const;

  /// Finds \p Pairs again. Fails if their sources have changed since.
  static llvm::Expected<VerifyRequest> restore(const StageSettings &Staged,
                                               Pairing &Pairs);
};

} // namespace gpuport

#endif

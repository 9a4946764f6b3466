// What becomes of the status that each call of the GPU runtime returns.

#ifndef GPUPORT_ANALYSIS_STATUS_H
#define GPUPORT_ANALYSIS_STATUS_H

#include "Analysis/UserCode.h"
#include "llvm/ADT/MapVector.h"

namespace gpuport::analysis {

enum class StatusUse {
  Read,
  /// Cast to void.
  Waived,
  /// The call is a statement of its own.
  Dropped,
  /// Stored in a variable that is overwritten, or dies, before any read.
  NeverRead,
  /// Passed to a function that does not use it.
  Ignored,
};

using StatusUses = llvm::MapVector<const clang::Expr *, StatusUse>;

/// Covers the calls in host code.
StatusUses findStatusUses(const UserCode &Code);

/// Whether \p Type is cudaError_t, hipError_t or CUresult.
bool isStatusType(clang::QualType Type);

} // namespace gpuport::analysis

#endif

// The host's own side of a copy, which the runtime knows only by its address.

#ifndef GPUPORT_LOWERING_HOST_HOSTCOPIES_H
#define GPUPORT_LOWERING_HOST_HOSTCOPIES_H

#include "llvm/IR/InstrTypes.h"

namespace gpuport {

/// Has each copy checked against the size of the host's array, where the
/// optimiser will be able to tell that.
void checkHostCopies(llvm::Module &Host);

/// If \p Call is a copy, tells the runtime where the array that it uploads
/// starts.
void markUpload(llvm::CallBase &Call);

/// The host's variable that \p Call copies to or uploads: a local one with a
/// space and its function. Empty if it is no copy, or names none.
std::string hostVariableOf(const llvm::CallBase &Call);

} // namespace gpuport

#endif

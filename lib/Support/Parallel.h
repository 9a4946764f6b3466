// Independent pieces of work, on several threads.

#ifndef GPUPORT_SUPPORT_PARALLEL_H
#define GPUPORT_SUPPORT_PARALLEL_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace gpuport {

/// Calls \p Work with each index below \p Count, on \p Jobs threads or, for 0,
/// on all cores. After an error no more are started, and it is returned.
llvm::Error forEachInParallel(size_t Count, unsigned Jobs,
                              llvm::function_ref<llvm::Error(size_t)> Work);

} // namespace gpuport

#endif

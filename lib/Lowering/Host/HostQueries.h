// What the runtime must know of host code to answer a stream or event query as
// a GPU might: whether the answer is looked at, and whether the host has been
// busy since it issued the work. See Runtime/Host/Queries.h.

#ifndef GPUPORT_LOWERING_HOST_HOSTQUERIES_H
#define GPUPORT_LOWERING_HOST_HOSTQUERIES_H

#include "llvm/IR/Module.h"

namespace gpuport {

/// Announces each query, and counts the host's steps. A file that makes no
/// query is left alone. \p Host must not have been optimised.
void instrumentQueries(llvm::Module &Host);

} // namespace gpuport

#endif

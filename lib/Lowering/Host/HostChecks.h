// Checks of host code's accesses to the memory that the runtime knows. They go
// in after the optimiser has run, so its loops are as they are without them.

#ifndef GPUPORT_LOWERING_HOST_HOSTCHECKS_H
#define GPUPORT_LOWERING_HOST_HOSTCHECKS_H

#include "Lowering/Common/Sites.h"

namespace gpuport {

/// Has the runtime check each of the user's accesses. One to the host's own
/// memory costs a branch, and one within an open window a few comparisons.
void insertHostChecks(llvm::Module &Host, SiteTable &Sites);

} // namespace gpuport

#endif

// Sends each access of device code through the runtime's checks. It runs before
// the optimiser, which would remove the faults.

#ifndef GPUPORT_LOWERING_ACCESSCHECKS_H
#define GPUPORT_LOWERING_ACCESSCHECKS_H

#include "Lowering/Sites.h"

namespace gpuport {

/// With \p Profile, accesses and branches are counted as well.
void insertAccessChecks(llvm::Module &M, SiteTable &Sites, bool Profile);

} // namespace gpuport

#endif

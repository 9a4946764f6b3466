// Sends each access of device code through the runtime's checks. It runs before
// the optimiser, which would remove the faults.

#ifndef GPUPORT_LOWERING_CHECKS_ACCESSCHECKS_H
#define GPUPORT_LOWERING_CHECKS_ACCESSCHECKS_H

#include "Lowering/Common/Sites.h"

namespace gpuport {

/// In counted copies, accesses and branches are counted instead.
void insertAccessChecks(llvm::Module &M, SiteTable &Sites);

} // namespace gpuport

#endif

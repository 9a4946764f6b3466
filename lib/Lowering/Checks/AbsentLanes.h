// A shuffle from a lane that has exited, or takes no part, gives a value that
// means nothing. That is a fault only if the value is used: if it, or what is
// computed from it in any lane, is stored, printed, or decides such an effect.
// A value that is stored in shared memory is used when it is read from there.

#ifndef GPUPORT_LOWERING_CHECKS_ABSENTLANES_H
#define GPUPORT_LOWERING_CHECKS_ABSENTLANES_H

#include "Lowering/Common/Sites.h"

namespace gpuport {

void reportAbsentLanes(llvm::Function &F, SiteTable &Sites);

} // namespace gpuport

#endif

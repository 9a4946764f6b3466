// Charges a program one step for each call and each turn of a loop, so that a
// budget stops it at the same place on any machine, however loaded.

#ifndef GPUPORT_LOWERING_COUNTERS_WORK_H
#define GPUPORT_LOWERING_COUNTERS_WORK_H

#include "Lowering/Common/Sites.h"

namespace gpuport {

void countWork(llvm::Module &M, SiteTable &Sites);

} // namespace gpuport

#endif

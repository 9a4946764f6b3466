// Makes a gang's code return at each barrier, and go on from there when it is
// called again.

#ifndef GPUPORT_LOWERING_WARP_RESUMPTION_H
#define GPUPORT_LOWERING_WARP_RESUMPTION_H

#include "llvm/IR/Function.h"

namespace gpuport {

/// \p RunGang is the Widener's result. Returns how many bytes of frame it needs
/// for what it keeps across barriers.
uint64_t resumeAtBarriers(llvm::Function &RunGang);

} // namespace gpuport

#endif

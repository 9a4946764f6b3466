// Writes a kernel's blocks and loops as a sketch.

#ifndef GPUPORT_LOWERING_TIMING_SKETCHWRITER_H
#define GPUPORT_LOWERING_TIMING_SKETCHWRITER_H

#include "Lowering/Common/Sites.h"
#include "Lowering/Timing/Sketches.h"

namespace gpuport {

/// \p Kernel has its costs marked and the target's instructions lowered. It has
/// no switch, and its loops are in LLVM's simplified and closed forms.
KernelSketch writeSketch(llvm::Function &Kernel, const Target &Gpu,
                         SiteTable &Sites, unsigned MachineRegisters,
                         bool EnforcesRegisters);

} // namespace gpuport

#endif

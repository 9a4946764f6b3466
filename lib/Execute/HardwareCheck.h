// Asks the real back ends what the virtual GPU cannot know: whether device code
// compiles for the hardware.

#ifndef GPUPORT_EXECUTE_HARDWARECHECK_H
#define GPUPORT_EXECUTE_HARDWARECHECK_H

#include "Execute/Build.h"
#include "Frontend/Sdk.h"

namespace llvm {
class Module;
} // namespace llvm

namespace gpuport {

/// Compiles \p Device to machine code for \p Gpu; for NVIDIA's, to PTX alone if
/// \p Kit has no assembler. Code for AMD's must come from optimizeForAmd. The
/// module loses its line tables.
llvm::Expected<BuildResult>
compileForHardware(llvm::Module &Device, const Target &Gpu, const Sdk &Kit);

} // namespace gpuport

#endif

// What a debugger needs to print the names that are special in device code.

#ifndef GPUPORT_LOWERING_FINISH_DEBUGNAMES_H
#define GPUPORT_LOWERING_FINISH_DEBUGNAMES_H

namespace llvm {
class Module;
} // namespace llvm

namespace gpuport {

/// Makes threadIdx, blockIdx, blockDim and gridDim variables of every function,
/// inlined or not, and puts the device's variables in the host's address space.
void describeForDebugger(llvm::Module &Device);

} // namespace gpuport

#endif

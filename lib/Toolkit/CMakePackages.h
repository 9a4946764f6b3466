// What CMake looks for in a ROCm installation: the package of its HIP language,
// and those of HIP and its libraries. CUDA's are part of CMake.

#ifndef GPUPORT_TOOLKIT_CMAKEPACKAGES_H
#define GPUPORT_TOOLKIT_CMAKEPACKAGES_H

#include "Toolkit/Toolkit.h"

namespace gpuport {

llvm::Error writeCMakePackages(const Toolkit &Folder);

} // namespace gpuport

#endif

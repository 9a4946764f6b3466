// What a build keeps for its variants. Only Build.cpp and Variants.cpp see
// inside it.

#ifndef GPUPORT_EXECUTE_KEPTCODE_H
#define GPUPORT_EXECUTE_KEPTCODE_H

#include "Execute/Build.h"
#include "Lowering/Lowering.h"
#include "Lowering/Timing/Sketches.h"

namespace gpuport {

struct KeptFile {
  SourceFile Source;
  /// The bytes of the host half's object file.
  std::string HostObject;
  /// The bitcode of the device half as Clang made it. Empty for host code.
  std::string Device;
  /// That after AMD's optimiser, if the build has run it. Otherwise empty.
  std::string Optimized;
  bool HasKernelCode = false;
  bool UsesVendorMaths = false;
  bool SeedsGenerator = false;
  Sketches Sketched;
};

struct KeptCode {
  BuildOptions Options;
  LoweringOptions Lowering;
  /// A file's place here is its unit in lowerToObjects.
  std::vector<KeptFile> Files;
};

} // namespace gpuport

#endif

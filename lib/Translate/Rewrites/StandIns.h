// Most rewrites choose a stand-in by the arguments of a call. A function that
// is passed by address, or named by "##", has none to look at.

#ifndef GPUPORT_TRANSLATE_REWRITES_STANDINS_H
#define GPUPORT_TRANSLATE_REWRITES_STANDINS_H

#include "Translate/FilePort.h"

namespace gpuport {

/// What does the work of \p Name in the port, whatever arguments it is given.
std::string targetForAnyCall(const FilePort &F, const ApiName &Name);

/// Where a function of hipBLAS takes a compute type, of which it refuses most.
struct ComputeTypePlace {
  unsigned Index, Count;
  /// Whether the next argument is an algorithm, which only tunes the product.
  bool HasAlgorithm;
};
std::optional<ComputeTypePlace> computeTypePlace(const ApiName &Name);

} // namespace gpuport

#endif

// Runs a launch with its kernel's warp code: gangs of threads in vectors, on
// every core, with all the checks.
//
// These checks only suspect. At the first suspicion all that the launch has
// done is undone, and the caller runs it on fibers, whose checks tell what is
// wrong, if anything is. A launch that raises none has no fault but those of
// Unwritten.cpp, and leaves exactly what it would have left on fibers.

#ifndef GPUPORT_RUNTIME_WARP_WARPENGINE_H
#define GPUPORT_RUNTIME_WARP_WARPENGINE_H

#include "Runtime/Core/Monitor.h"

namespace gpuport::rt {

enum class WarpOutcome {
  /// Nothing has changed, and the launch must run on fibers.
  Declined,
  Ran,
  /// It would have changed nothing. See Repeats.h.
  Repeated,
};

WarpOutcome tryOnWarps(const Launch &What);

/// Rehearses the launch with its counted copy, and changes nothing. Returns
/// false if that must be done on fibers.
bool countOnWarps(const Launch &What, Rehearser &Profile);

} // namespace gpuport::rt

#endif

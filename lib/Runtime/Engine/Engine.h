// Runs a kernel. The same launch on the same data always gives the same result.

#ifndef GPUPORT_RUNTIME_ENGINE_ENGINE_H
#define GPUPORT_RUNTIME_ENGINE_ENGINE_H

#include "Runtime/Core/Observer.h"

namespace gpuport::rt {

/// How a kernel ended. On a GPU, all but the first spoil the context.
enum class KernelStatus {
  Finished,
  AssertionFailed,
  Trapped,
  IllegalAddress,
  MisalignedAddress,
};

/// Runs \p What, whose shape the caller has validated, to its end.
KernelStatus execute(const Launch &What);

} // namespace gpuport::rt

#endif

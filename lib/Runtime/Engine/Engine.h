// Runs a kernel. The same launch on the same data always gives the same result.

#ifndef GPUPORT_RUNTIME_ENGINE_ENGINE_H
#define GPUPORT_RUNTIME_ENGINE_ENGINE_H

#include "Runtime/Core/Observer.h"

namespace gpuport::rt {

/// Runs \p What, whose shape the caller has validated, to its end.
KernelStatus execute(Launch What);

} // namespace gpuport::rt

#endif

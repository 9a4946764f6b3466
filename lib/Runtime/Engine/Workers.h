// The host threads over which a kernel's blocks are spread: one for each core
// that the process may use, or as many as GPUPORT_THREADS says.

#ifndef GPUPORT_RUNTIME_ENGINE_WORKERS_H
#define GPUPORT_RUNTIME_ENGINE_WORKERS_H

#include <functional>

namespace gpuport::rt {

unsigned workerCount();

/// Runs \p Work on this thread, and on each other worker that wakes before it
/// is done here. Returns when all of them have finished.
void runOnWorkers(const std::function<void()> &Work);

} // namespace gpuport::rt

#endif

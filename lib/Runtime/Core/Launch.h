// One launch of a kernel, and all that belongs to it while it runs. The engine
// runs it, and checkers and device functions ask for it by currentLaunch.

#ifndef GPUPORT_RUNTIME_CORE_LAUNCH_H
#define GPUPORT_RUNTIME_CORE_LAUNCH_H

#include "Runtime/Abi.h"
#include "Runtime/Core/Device.h"
#include "Runtime/Core/Operation.h"

#include <span>

namespace gpuport::rt {

class ThreadControl;

/// How a kernel ended. On a GPU, all but the first spoil the context.
enum class KernelStatus {
  Finished,
  AssertionFailed,
  Trapped,
  IllegalAddress,
  MisalignedAddress,
};

struct Launch {
  const abi::Kernel *Code = nullptr;
  abi::Dim3 Grid, Block;
  uint32_t DynamicSharedBytes = 0;
  bool Cooperative = false;
  /// Laid out as Code->Parameters says, and aligned to 16 bytes.
  const void *Arguments = nullptr;
  const Operation *Op = nullptr;

  // The engine sets the rest.

  /// Null unless the program is checked.
  Monitor *Watcher = nullptr;
  const ThreadControl *Threads = nullptr;
  /// Whether it only counts for a profile, and will be undone.
  bool IsRehearsal = false;
  /// The workers share it, through failKernel and kernelHasStopped.
  KernelStatus Status = KernelStatus::Finished;
};

/// Only while one is running.
inline const Launch &currentLaunch() { return *currentDevice().Running; }

inline bool isRehearsing() {
  return currentDevice().Running && currentLaunch().IsRehearsal;
}

/// Whether a kernel is running whose faults are to be reported.
inline bool isJudged() {
  return currentDevice().Running && currentLaunch().Watcher &&
         !currentLaunch().IsRehearsal;
}

/// Makes the running kernel end with \p Why, unless it has failed already.
void failKernel(KernelStatus Why);

/// Whether the running kernel has failed, so that no thread should wait longer.
inline bool kernelHasStopped() {
  return std::atomic_ref(currentDevice().Running->Status)
             .load(std::memory_order_relaxed) != KernelStatus::Finished;
}

/// The program is about to stop, perhaps inside a kernel: reports the findings
/// that are held back.
void abandonKernel();

/// The calling host thread's copy of each of the kernel's shared variables, and
/// last of its dynamic shared memory.
std::vector<std::span<char>> locateShared(const Launch &What);

/// \p Where, unless that is inside a library: then the line of the launch.
const abi::Site *userSite(const abi::Site *Where);

} // namespace gpuport::rt

#endif

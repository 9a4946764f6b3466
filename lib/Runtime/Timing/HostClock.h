// The time that a program's own clocks show: what its host code takes here,
// and in place of the time in the runtime, what that would take with a GPU.
//
// Host code next to a call of the runtime counts only if it is long. So a timed
// launch reads the same in every run, and a timed loop on the CPU as it runs.

#ifndef GPUPORT_RUNTIME_TIMING_HOSTCLOCK_H
#define GPUPORT_RUNTIME_TIMING_HOSTCLOCK_H

#include <cstdint>
#include <ctime>

namespace gpuport::rt::timing {

/// In nanoseconds. It is the system's own for the runtime's code, and for the
/// clock of one thread.
int64_t readProgramClock(clockid_t Clock);

int64_t readSystemClock(clockid_t Clock);

/// By how much the system's clock is ahead of the program's.
int64_t lagOfProgramClock(clockid_t Clock);

/// The program has begun to time something. Until then nothing is measured.
void startHostClock();
bool hasHostClockStarted();

/// Returns the nanoseconds of long host code since the last call.
uint64_t enterRuntime();
/// The call would have taken \p Nanoseconds.
void leaveRuntime(uint64_t Nanoseconds);

/// While it lives, the runtime has called the program back.
class ProgramCodeScope {
public:
  ProgramCodeScope();
  ProgramCodeScope(const ProgramCodeScope &) = delete;
  ~ProgramCodeScope();
};

} // namespace gpuport::rt::timing

#endif

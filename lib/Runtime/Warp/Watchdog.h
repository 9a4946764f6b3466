// Races between workers, and reads of what held-back atomics will change, are
// found only when an attempt ends. Until then a thread may see a stale value,
// and loop on it for ever. So an attempt in which no block has ended for some
// seconds is made again on one worker, with its atomics made at once.

#ifndef GPUPORT_RUNTIME_WARP_WATCHDOG_H
#define GPUPORT_RUNTIME_WARP_WATCHDOG_H

#include "Runtime/Warp/Attempt.h"

namespace gpuport::rt::warp {

class WatchdogScope {
public:
  explicit WatchdogScope(Attempt &Try);
  WatchdogScope(const WatchdogScope &) = delete;
  ~WatchdogScope();
};

} // namespace gpuport::rt::warp

#endif

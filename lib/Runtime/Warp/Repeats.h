// Recognises a launch that need not run. It ran before with the same arguments
// and no fault, it reads nothing that it writes, and nothing has since changed
// any memory that it touched. So it would only write what is there already.

#ifndef GPUPORT_RUNTIME_WARP_REPEATS_H
#define GPUPORT_RUNTIME_WARP_REPEATS_H

#include "Runtime/Core/Footprint.h"
#include "Runtime/Core/Observer.h"

#include <deque>
#include <string>

namespace gpuport::rt::warp {

/// The last few launches of one kernel, in a checked run.
class Repeats {
public:
  /// \p What has just run, and its kinds are recorded.
  void add(const Launch &What, std::vector<Footprint> Used);

  /// The footprints of an earlier launch that \p What repeats, or null.
  const std::vector<Footprint> *find(const Launch &What) const;

private:
  struct Past {
    std::string Key;
    std::vector<Footprint> Used;
    /// For each of those, KindMap::changes once the launch had ended.
    std::vector<uint64_t> Changes;
  };

  std::deque<Past> Launches;
};

} // namespace gpuport::rt::warp

#endif

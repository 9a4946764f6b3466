// Tracing a difference back to the first launch that shows it.

#ifndef GPUPORT_VERIFY_FIRSTLAUNCH_H
#define GPUPORT_VERIFY_FIRSTLAUNCH_H

#include "Compare/Values.h"

namespace gpuport {

struct FirstLaunch {
  /// Its place among the original's launches, from 1.
  uint64_t Number = 0;
  std::string Kernel;
  Location InOriginal, InPort;
  /// Empty if the port's launch leaves the buffer alone.
  std::string Element, Original, Port;
  std::string Message;
};

/// The first launch of each run, from 1, after which their buffers are not
/// equal bit for bit. A second run that keeps its buffers starts there.
std::optional<std::pair<uint64_t, uint64_t>>
firstUnequalLaunches(const Recording &Original, const Recording &Port);

/// The first launch after which the buffers that were kept differ.
std::optional<FirstLaunch> firstDifferingLaunch(const ValueComparer &Values,
                                                const Rules &Allowed);

} // namespace gpuport

#endif

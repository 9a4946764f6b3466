// Comparing everything that two finished runs have to show.

#ifndef GPUPORT_VERIFY_COMPARE_H
#define GPUPORT_VERIFY_COMPARE_H

#include "Execute/Run.h"
#include "Verify/Difference.h"
#include "Verify/Layouts.h"
#include "Verify/Rules.h"

namespace gpuport {

/// What is known of one run.
struct Observation {
  RunResult Run;
  /// Unset on a real GPU, where only output, files and exit status are seen.
  std::optional<Recording> Record;
  /// Where each file that it wrote is, by the name that the user would give it.
  std::map<std::string, std::string> Files;
  std::string DeviceName, Executable;
  std::vector<std::string> SourcePaths;
};

/// \p Retimed, if given, is a run of the original with clocks at another pace.
Comparison compareRuns(const Observation &Original, const Observation &Port,
                       const Rules &Allowed, Layouts &Types,
                       const Observation *Retimed = nullptr);

} // namespace gpuport

#endif

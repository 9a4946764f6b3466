// Following build files without running anything. Each reader gives the
// commands of the build as it would go with no options but \p Settings, for all
// of its targets. What only running a program could tell is left as
// unknownOutput().

#ifndef GPUPORT_PROJECT_READERS_H
#define GPUPORT_PROJECT_READERS_H

#include "Project/BuildStep.h"

#include <set>

namespace gpuport {

struct BuildReading {
  std::vector<BuildStep> Steps;
  /// The canonical places of the build files that were read on the way.
  std::set<std::string> Files;
};

/// Includes the Makefiles that this one runs.
void readMakefile(const std::string &Path, const BuildSettings &Settings,
                  BuildReading &Result);

/// \p Path is a CMakeLists.txt. Includes the folders that it adds.
void readCMakeProject(const std::string &Path, const BuildSettings &Settings,
                      BuildReading &Result);

} // namespace gpuport

#endif

// Holding a port's build against the original's. Both are read in the same way,
// from their text or from a record, and the port's must compile the same files
// to the same ends, with options that hipcc takes.

#ifndef GPUPORT_TRANSLATE_PROJECT_BUILDCHECK_H
#define GPUPORT_TRANSLATE_PROJECT_BUILDCHECK_H

#include "Translate/Build/BuildPort.h"
#include "Translate/Project/Project.h"

namespace gpuport {

/// Reads the build files of \p Port, as they would be in its Root, and adds an
/// error to its findings for each thing that would stop or change the build.
llvm::Error
checkPortedBuild(const ProjectModel &Original,
                 const std::map<std::string, PortedBuildFile> &BuildFiles,
                 const BuildSettings &Settings, ProjectPort &Port);

/// The errors for what \p Ported, whose paths are those of the port's files,
/// does otherwise than \p Original.
std::vector<Finding> compareBuilds(const BuildGraph &Original,
                                   const BuildGraph &Ported,
                                   const ProjectPort &Port);

} // namespace gpuport

#endif

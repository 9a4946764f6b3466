// What still names CUDA in a ported build file.

#ifndef GPUPORT_TRANSLATE_BUILD_LEFTOVERS_H
#define GPUPORT_TRANSLATE_BUILD_LEFTOVERS_H

#include "Translate/Build/Statement.h"

namespace gpuport {

/// Gives an error for what the build needs, and a warning for the rest.
void reportLeftovers(llvm::StringRef Path, BuildFileKind Kind,
                     const BuildStatements &Ported,
                     const BuildPortOptions &Options,
                     std::vector<Finding> &Findings);

} // namespace gpuport

#endif

// What can be done with a port: write it, or show it as a diff.

#ifndef GPUPORT_TRANSLATE_PROJECT_OUTPUT_H
#define GPUPORT_TRANSLATE_PROJECT_OUTPUT_H

#include "Translate/Project/Project.h"

namespace gpuport {

/// Each file is written in one step. With \p Backup, an input that is replaced
/// is first kept as NAME.prehip; an earlier backup is never lost.
llvm::Error writePort(const ProjectPort &Port, bool Backup);

/// A unified diff of every file that changes.
llvm::Expected<std::string> renderDiff(const ProjectPort &Port);

} // namespace gpuport

#endif

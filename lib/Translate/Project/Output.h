// What can be done with a port: write it, show it as a diff, or sum it up.

#ifndef GPUPORT_TRANSLATE_PROJECT_OUTPUT_H
#define GPUPORT_TRANSLATE_PROJECT_OUTPUT_H

#include "Translate/Project/Project.h"
#include "llvm/Support/JSON.h"

namespace gpuport {

/// Each file is written in one step. With \p Backup, an input that is replaced
/// is first kept as NAME.prehip; an earlier backup is never lost.
llvm::Error writePort(const ProjectPort &Port, bool Backup);

/// A unified diff of every file that changes.
llvm::Expected<std::string> renderDiff(const ProjectPort &Port);

/// What was ported and what is left, for a person to read.
std::string renderStatistics(const ProjectPort &Port);

/// Rows of file, kind, name and count.
std::string renderStatisticsCsv(const ProjectPort &Port);

/// The "files" of the JSON report.
llvm::json::Array filesToJson(const ProjectPort &Port);

} // namespace gpuport

#endif

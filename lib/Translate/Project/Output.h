// What can be done with a port: write it, or show it as a diff.

#ifndef GPUPORT_TRANSLATE_PROJECT_OUTPUT_H
#define GPUPORT_TRANSLATE_PROJECT_OUTPUT_H

#include "Translate/Project/Project.h"

namespace gpuport {

struct WriteOptions {
  Destination Where = Destination::Folder;
  /// An input that is replaced is first kept as NAME.prehip. An earlier backup
  /// is never lost.
  bool Backup = true;
  /// Overwrite hand edits.
  bool Force = false;
};

/// Each file is written in one step. One that was edited by hand is kept, with
/// a finding added to \p Port; if its port has changed, that is written as
/// NAME.new.
llvm::Error writePort(ProjectPort &Port, const WriteOptions &Options);

/// A unified diff of every file that changes.
llvm::Expected<std::string> renderDiff(const ProjectPort &Port);

} // namespace gpuport

#endif

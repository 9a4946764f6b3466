// Which of a project's files are parsed, and with which flags.

#ifndef GPUPORT_TRANSLATE_PROJECT_UNITS_H
#define GPUPORT_TRANSLATE_PROJECT_UNITS_H

#include "Project/ProjectModel.h"

namespace gpuport {

struct Unit {
  SourceFile File;
  CompileOptions Options;
  /// It may not be meant to parse as it is: a header that no file includes, or
  /// a host file that only includes CUDA's names.
  bool IsOnTrial = false;
  /// nvcc leaves it to the host's compiler, and hipcc will read it as HIP.
  bool BecomesHip = false;
};

/// One for each way in which the build compiles a file. Of the files that it
/// does not compile, those that others include are no units. Nor are host files
/// that have nothing to do with CUDA.
std::vector<Unit> chooseUnits(const ProjectModel &Model,
                              const CompileOptions &Common);

} // namespace gpuport

#endif

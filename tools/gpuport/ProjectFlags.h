// The options by which translate, lint and verify learn how a project is built.

#ifndef GPUPORT_TOOLS_PROJECTFLAGS_H
#define GPUPORT_TOOLS_PROJECTFLAGS_H

#include "Project/ProjectModel.h"
#include "Toolkit/RecordedBuild.h"
#include "llvm/Support/CommandLine.h"

namespace gpuport {

class ProjectFlags {
public:
  explicit ProjectFlags(llvm::cl::SubCommand &Owner);

  /// Adds the excludes, and the commands of the database or of the build, which
  /// is run for \p Gpu. If \p Spec has no inputs, the database gives them. The
  /// result is empty without --build, and must outlast the use of the flags.
  llvm::Expected<RecordedBuild> addTo(ProjectSpec &Spec,
                                      const Target &Gpu) const;

  /// Runs --build in a copy of \p Root.
  llvm::Expected<RecordedBuild>
  build(const ProjectSpec &Spec, llvm::StringRef Root, const Target &Gpu) const;

  llvm::cl::list<std::string> Databases, Excludes;
  llvm::cl::opt<std::string> BuildCommand;
};

/// Adds the flags of any compiler, such as those after "--", to \p Options.
llvm::Error addCompilerFlags(llvm::ArrayRef<std::string> Words,
                             CompileOptions &Options);

} // namespace gpuport

#endif

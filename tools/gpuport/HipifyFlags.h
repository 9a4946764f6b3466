// The options of hipify-perl and hipify-clang that translate has no use for
// under those names. Each works, changes nothing, or says what to use.

#ifndef GPUPORT_TOOLS_HIPIFYFLAGS_H
#define GPUPORT_TOOLS_HIPIFYFLAGS_H

#include "Project/ProjectModel.h"
#include "llvm/Support/CommandLine.h"

#include <deque>

namespace gpuport {

class HipifyFlags {
public:
  explicit HipifyFlags(llvm::cl::SubCommand &Owner);

  /// Fails for an option that asks for what gpuport does not do.
  llvm::Error addTo(ProjectSpec &Spec) const;

private:
  llvm::cl::list<std::string> ExcludedFolders, ExcludedFiles, ExtraArguments;
  /// One for each row of the table of the others.
  std::deque<llvm::cl::list<std::string>> Others;
};

} // namespace gpuport

#endif

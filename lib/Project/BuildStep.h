// One command of a build. A compilation database, a recorded build and the text
// of build files are each read into these, and Model.h makes sense of them.

#ifndef GPUPORT_PROJECT_BUILDSTEP_H
#define GPUPORT_PROJECT_BUILDSTEP_H

#include "Report/Finding.h"

#include <map>

namespace gpuport {

struct BuildStep {
  /// Where it runs, as a canonical path.
  std::string Folder;
  /// The program, then its arguments.
  std::vector<std::string> Words;
  /// The line of a build file that asks for it, if that is known.
  Location Where;
};

/// A build's variables, by name.
using BuildSettings = std::map<std::string, std::string, std::less<>>;

/// What the environment of a machine with both toolkits holds.
BuildSettings usualEnvironment();

/// One word that stands for the output of \p Command, which only running it
/// could tell.
std::string unknownOutput(llvm::StringRef Command);

/// The command, if \p Word holds such a stand-in.
std::optional<std::string> commandBehind(llvm::StringRef Word);

/// \p Text with those stand-ins taken for empty, as a condition takes them.
std::string withoutUnknowns(llvm::StringRef Text);

/// The paths that match a shell's \p Pattern, as seen from \p Folder, sorted.
std::vector<std::string> globFrom(llvm::StringRef Folder,
                                  llvm::StringRef Pattern);

} // namespace gpuport

#endif

// The stand-ins of `gpuport shell`. Each is a function, named in
// Toolkit/StandIns.def, that a script in the toolkit's folder starts.

#ifndef GPUPORT_TOOLS_STANDINS_STANDIN_H
#define GPUPORT_TOOLS_STANDINS_STANDIN_H

#include "../Command.h"
#include "Toolkit/Toolkit.h"

namespace gpuport {

struct StandInCall {
  /// As the user typed it, such as "nvcc".
  std::string Name;
  llvm::ArrayRef<std::string> Arguments;
  Toolkit Folder;

  const Target &gpu() const { return *Folder.Gpu; }
  /// A line that says whose tool this is.
  std::string identity() const;
  /// Whether the first argument is --version or --help, in some spelling.
  bool asksWhatItIs() const;
};

namespace stand_ins {
#define STAND_IN(LANGUAGE, PATH, FUNCTION)                                     \
  llvm::Expected<Outcome> FUNCTION(const StandInCall &Call);
#include "Toolkit/StandIns.def"
} // namespace stand_ins

/// The arguments of a tool that starts a program, as a profiler does.
struct LauncherArguments {
  /// By name, without dashes. A flag's value is empty.
  std::map<std::string, std::string> Options;
  /// The program and its own arguments.
  std::vector<std::string> Program;
};

/// \p WithValue names the options that take the next word, unless they have an
/// '='. Fails if no program is named, or it is not found.
llvm::Expected<LauncherArguments>
readLauncherArguments(llvm::StringRef Tool, llvm::ArrayRef<std::string> Words,
                      llvm::ArrayRef<llvm::StringRef> WithValue);

/// Replaces this process with the program, found on the PATH. Returns only to
/// say why it could not.
llvm::Error becomeProgram(llvm::ArrayRef<std::string> Words);

} // namespace gpuport

#endif

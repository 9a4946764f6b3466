// CMake's variables, its conditions, and the commands that only compute values.

#ifndef GPUPORT_PROJECT_CMAKEVARIABLES_H
#define GPUPORT_PROJECT_CMAKEVARIABLES_H

#include "Project/BuildStep.h"
#include "Project/CMakeSyntax.h"

#include <functional>

namespace gpuport {

class CMakeVariables {
public:
  using Words = std::vector<std::string>;

  std::string get(llvm::StringRef Name) const;
  std::string expand(llvm::StringRef Text) const;
  Words expand(const CMakeCall &Call) const;
  /// Decides the condition of an if().
  bool holds(const CMakeCall &Call) const;
  /// Carries out set(), list(), string(), file() and their like. Returns
  /// whether
  /// \p Command is one of them.
  bool compute(llvm::StringRef Command, const Words &Arguments);

  /// The innermost is the last.
  std::vector<BuildSettings> Scopes = {{}};
  BuildSettings Cache;
  std::function<bool(llvm::StringRef)> IsTarget;

private:
  void set(const Words &Arguments);
  void changeList(const Words &Arguments);
  void changeString(const Words &Arguments);
  void findFiles(const Words &Arguments);
};

} // namespace gpuport

#endif

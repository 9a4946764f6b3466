// What a compile_commands.json says about a project.

#ifndef GPUPORT_TRANSLATE_PROJECT_DATABASE_H
#define GPUPORT_TRANSLATE_PROJECT_DATABASE_H

#include "Frontend/CompilerCommand.h"

#include <map>

namespace gpuport {

struct Database {
  /// The top folder of the sources.
  std::string Root;
  /// By canonical path. A file that is compiled twice has its first command.
  std::map<std::string, CompilerCommand> Commands;
};

/// \p Path is the file, or the folder that holds it.
llvm::Expected<Database> readDatabase(llvm::StringRef Path);

} // namespace gpuport

#endif

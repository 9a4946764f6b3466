// What a compile_commands.json says about a project.

#ifndef GPUPORT_PROJECT_DATABASE_H
#define GPUPORT_PROJECT_DATABASE_H

#include "Project/BuildGraph.h"

namespace gpuport {

struct Database {
  /// The top folder of the sources.
  std::string Root;
  BuildGraph Builds;
};

/// \p Path is the file, or the folder that holds it.
llvm::Expected<Database> readDatabase(llvm::StringRef Path);

} // namespace gpuport

#endif

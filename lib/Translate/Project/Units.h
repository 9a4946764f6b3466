// Which of a project's files are parsed, and with which flags.

#ifndef GPUPORT_TRANSLATE_PROJECT_UNITS_H
#define GPUPORT_TRANSLATE_PROJECT_UNITS_H

#include "Frontend/Compile.h"
#include "Frontend/SearchPath.h"
#include "Translate/Project/Database.h"
#include "Translate/Project/Inventory.h"

namespace gpuport {

struct Unit {
  SourceFile File;
  CompileOptions Options;
  /// A header that no file includes. It may not be meant to parse on its own.
  bool IsLoneHeader = false;
};

/// Files that others include, and host files that do not mention CUDA, are not
/// units. A file with no command in \p Known gets the folders, of the project
/// or named in its build files, that hold the headers it would miss.
std::vector<Unit> chooseUnits(const Inventory &Files, const Database &Known,
                              const CompileOptions &Common);

/// Adds the folders of the -I and -iquote among \p Flags.
void addIncludeFolders(llvm::ArrayRef<std::string> Flags, SearchPath &Folders);

} // namespace gpuport

#endif

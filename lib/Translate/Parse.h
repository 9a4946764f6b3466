// Parsing one translation unit and running the rewrites that read its AST.

#ifndef GPUPORT_TRANSLATE_PARSE_H
#define GPUPORT_TRANSLATE_PARSE_H

#include "Translate/Notes.h"
#include "Translate/Translate.h"

namespace gpuport {

struct ParsedUnit {
  /// The main file and the user's headers.
  NotesByFile Files;
  ProgramTraits Traits;
  /// Clang's errors.
  std::vector<Finding> Errors;
  /// From TranslateOptions::Inspect.
  std::vector<Finding> Inspection;
};

/// Parses the host side, and the device side too if the user's code tests for
/// it. For HIP, only finds the files and names. Fails as compile() does.
/// With \p Earlier, calls also follow the functions that those notes rename.
llvm::Expected<ParsedUnit> parseUnit(const SourceFile &File,
                                     const CompileOptions &Compile,
                                     const TranslateOptions &Options,
                                     const NotesByFile *Earlier = nullptr);

} // namespace gpuport

#endif

// A user's source file, read and recognised.

#ifndef GPUPORT_FRONTEND_SOURCEFILE_H
#define GPUPORT_FRONTEND_SOURCEFILE_H

#include "Target/Target.h"
#include "llvm/Support/Error.h"

#include <string>

namespace gpuport {

struct SourceFile {
  /// As the user named it.
  std::string Path;
  /// The file's bytes. Offsets in the AST are offsets into this.
  std::string Text;
  /// Follows from the extension and the includes.
  Language Lang = Language::Cuda;
};

/// Fails for a file that is missing, unreadable or not text.
llvm::Expected<SourceFile> readSource(llvm::StringRef Path);

} // namespace gpuport

#endif

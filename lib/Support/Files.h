// Reading files, and writing them so that no reader ever sees half of one.

#ifndef GPUPORT_SUPPORT_FILES_H
#define GPUPORT_SUPPORT_FILES_H

#include "llvm/Support/Error.h"

#include <string>

namespace gpuport {

llvm::Expected<std::string> readFile(llvm::StringRef Path);

/// Replaces \p Path in one step, creating its folder if needed. A file that
/// was there keeps its permissions, and a link is written through.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Contents);

std::string joinPath(const llvm::Twine &Folder, const llvm::Twine &Name);

std::string absolutePath(const llvm::Twine &Path);

/// A new private folder, removed with its contents on destruction.
class TemporaryFolder {
public:
  static llvm::Expected<TemporaryFolder> create();

  TemporaryFolder(TemporaryFolder &&Other) noexcept;
  TemporaryFolder &operator=(TemporaryFolder &&) = delete;
  ~TemporaryFolder();

  const std::string &path() const { return Path; }
  std::string file(const llvm::Twine &Name) const {
    return joinPath(Path, Name);
  }

private:
  explicit TemporaryFolder(std::string Path) : Path(std::move(Path)) {}

  std::string Path;
};

} // namespace gpuport

#endif

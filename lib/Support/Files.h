// Reading files, and writing them so that no reader ever sees half of one.

#ifndef GPUPORT_SUPPORT_FILES_H
#define GPUPORT_SUPPORT_FILES_H

#include "llvm/Support/Error.h"

#include <map>
#include <string>

namespace gpuport {

llvm::Expected<std::string> readFile(llvm::StringRef Path);

/// Replaces \p Path in one step, creating its folder if needed. A file that
/// was there keeps its permissions, and a link is written through.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Contents);

/// Likewise in one step, and without reading the file into memory. A link to
/// anything but a file is copied as a link.
llvm::Error copyFile(const std::string &From, const std::string &To);

enum class Links { Skip, List };

/// The regular files below \p Folder, by their paths from it. Links are never
/// entered.
std::map<std::string, std::string> filesBelow(llvm::StringRef Folder,
                                              Links Policy = Links::Skip);

/// Whether files can be made in \p Folder, which is created if needed.
bool canWriteTo(llvm::StringRef Folder);

std::string joinPath(const llvm::Twine &Folder, const llvm::Twine &Name);

std::string absolutePath(const llvm::Twine &Path);

/// Whether \p Path is \p Folder or below it, going by their spelling.
bool isWithin(llvm::StringRef Path, llvm::StringRef Folder);

/// A new private folder, removed with its contents on destruction.
class TemporaryFolder {
public:
  /// It is in the system's temporary folder, unless \p Prefix is absolute.
  static llvm::Expected<TemporaryFolder>
  create(llvm::StringRef Prefix = "gpuport");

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

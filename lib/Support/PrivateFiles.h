// Running a program so that it reads the user's files and can change none.
//
// The program, and every process that it starts, sees ordinary files and reads
// back what it wrote. What it changes lands in a private folder, and the kernel
// refuses any other change. Where the kernel can do neither, the program is not
// started. docs/file-protection.md describes the two ways in which it is done.

#ifndef GPUPORT_SUPPORT_PRIVATEFILES_H
#define GPUPORT_SUPPORT_PRIVATEFILES_H

#include <map>
#include <set>
#include <string>
#include <vector>

namespace gpuport {

struct PrivateFiles {
  /// Takes what the program writes. It is made anew, and the caller removes it.
  std::string Folder;
  /// Folders of our own in which the program really writes. They must exist,
  /// and none may hold Folder.
  std::vector<std::string> Shared;
  /// For grading, where the working folder is a scratch folder and a Sandbox
  /// guards against what is not trusted. A write that fails is then the
  /// program's own affair, and a kernel without protection is accepted.
  bool BestEffort = false;
};

enum class FileProtection {
  None,
  /// Overlay file systems, in a mount namespace where all else is read-only.
  Overlay,
  /// Landlock and a system-call filter, over a copy of the working folder.
  Landlock,
};

/// How the files differ after a run. A name is relative to the working folder
/// if it is below that, and otherwise absolute; links on the way are resolved.
/// A renamed file is removed under one name and written under the other. What
/// was made and removed again, and a change of permissions alone, is not
/// listed.
struct FileChanges {
  /// Each name, with the path of a regular file that holds its bytes.
  std::map<std::string, std::string> Written;
  /// Everything that was in a removed folder is listed too. A link counts as a
  /// file.
  std::set<std::string> RemovedFiles, RemovedFolders;
  std::set<std::string> MadeFolders;
  /// Each symbolic link, with its target.
  std::map<std::string, std::string> MadeLinks;
};

/// A change that the program tried to make, and could not.
struct FailedWrite {
  /// Absolute.
  std::string Path;
  /// The value of errno.
  int Problem = 0;
  /// Whether it might have worked on the real files.
  bool IsDueToProtection = false;
};

} // namespace gpuport

#endif

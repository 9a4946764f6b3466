// Lets a recorded program read the user's files, and keeps what it writes apart
// from them and from the other side's run.
//
// The private root mirrors the file system with symbolic links. A link becomes
// a real folder or a copy when the program is about to change it, so in the end
// the regular files below the root are the ones that it wrote. This covers the
// C library's calls, on which C++ streams rest. It is not a sandbox.

#ifndef GPUPORT_RUNTIME_RECORD_PRIVATEFILES_H
#define GPUPORT_RUNTIME_RECORD_PRIVATEFILES_H

#include <string>

namespace gpuport::rt {

/// Creates \p Root, and moves to the working folder's mirror in it.
bool makeFilesPrivate(const std::string &Root);

} // namespace gpuport::rt

#endif

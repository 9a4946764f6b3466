// Ending well when interrupted, or when gpuport itself crashes.

#ifndef GPUPORT_SUPPORT_SIGNALS_H
#define GPUPORT_SUPPORT_SIGNALS_H

#include "llvm/ADT/StringRef.h"

namespace gpuport {

/// From here on, an interrupt removes temporary files and folders before it
/// ends the process. So does a crash, which also prints \p CrashMessage and
/// exits with ExitCode::CannotTell.
void installSignalHandlers(const char *CrashMessage);

void removeFolderOnSignal(llvm::StringRef Path);
void keepFolderOnSignal(llvm::StringRef Path);

} // namespace gpuport

#endif

// The lines of source that findings point at, read from disk once per file.

#ifndef GPUPORT_REPORT_SOURCELINES_H
#define GPUPORT_REPORT_SOURCELINES_H

#include "Report/Finding.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/SourceMgr.h"

namespace gpuport {

class SourceLines {
public:
  /// Without its line end. Empty if there is no such file or line.
  llvm::StringRef at(const Location &Where);

private:
  llvm::SourceMgr Sources;
  /// Zero for a file that cannot be read.
  llvm::StringMap<unsigned> BufferIds;
};

} // namespace gpuport

#endif

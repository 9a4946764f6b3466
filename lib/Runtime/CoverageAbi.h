// What code that is built for coverage tells the runtime of its lines. Lowering
// emits these structures as constants, field by field: change both together.

#ifndef GPUPORT_RUNTIME_COVERAGEABI_H
#define GPUPORT_RUNTIME_COVERAGEABI_H

#include <cstdint>

namespace gpuport::abi {

/// A line of code. It has an entry for each flag that shows it to have run.
struct CodeLine {
  const char *File;
  uint32_t Line;
  /// The last line of its function.
  uint32_t FunctionEnd;
  uint32_t Flag;
};

struct UserKernel {
  const char *File;
  /// Without template arguments.
  const char *Name;
  /// Its RunBlock, or else its RunThread.
  const void *Entry;
  uint32_t FirstLine, LastLine;
};

/// The user's device code in one source file and its headers.
struct LineTable {
  const CodeLine *Lines;
  const UserKernel *Kernels;
  /// Device code sets these to 1.
  uint8_t *Flags;
  uint32_t LineCount, KernelCount, FlagCount;
};

} // namespace gpuport::abi

#endif

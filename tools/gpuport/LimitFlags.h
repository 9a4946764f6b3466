// The options of every command that runs the user's program.

#ifndef GPUPORT_TOOLS_LIMITFLAGS_H
#define GPUPORT_TOOLS_LIMITFLAGS_H

#include "Support/Process.h"
#include "llvm/Support/CommandLine.h"

namespace gpuport {

class LimitFlags {
public:
  explicit LimitFlags(llvm::cl::SubCommand &Owner);

  ProcessLimits limits() const;

private:
  llvm::cl::opt<unsigned> Seconds, MemoryMegabytes, OutputMegabytes;
};

} // namespace gpuport

#endif

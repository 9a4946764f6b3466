// What `gpuport cc` and the shell's compilers have in common.

#ifndef GPUPORT_TOOLS_CC_H
#define GPUPORT_TOOLS_CC_H

#include "Command.h"
#include "Execute/CompilerDriver.h"

namespace gpuport {

/// Takes gpuport's own options from \p Args into \p Driver, and returns the
/// compiler's.
llvm::Expected<std::vector<std::string>>
takeOwnOptions(llvm::ArrayRef<std::string> Args, DriverOptions &Driver);

/// Builds what \p Given says, and with -run runs it.
llvm::Expected<Outcome> carryOut(const CompilerCommand &Given,
                                 DriverOptions Driver);

} // namespace gpuport

#endif

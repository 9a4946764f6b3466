// The report that --html writes: one page that needs no other file and runs no
// script. Its pictures come from the counters of profiled runs.

#ifndef GPUPORT_HTML_PAGE_H
#define GPUPORT_HTML_PAGE_H

#include "Verify/Verify.h"

namespace gpuport {

/// Refuses a path that names a source file, as when --html lacks its value.
llvm::Error checkPagePath(llvm::StringRef Path);

/// \p Options are those that the programs were compiled with.
llvm::Error writeVerifyPage(llvm::StringRef Path,
                            llvm::ArrayRef<Verification> Reports,
                            llvm::ArrayRef<Finding> Unpaired,
                            const CompileOptions &Options);

/// A CUDA program is shown beside the port that the translator would make.
llvm::Error writeRunPage(llvm::StringRef Path, const SideReport &Program,
                         const CompileOptions &Options);

} // namespace gpuport

#endif

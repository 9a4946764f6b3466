// Findings as workflow commands, which GitHub Actions shows beside the code.

#ifndef GPUPORT_REPORT_GITHUB_H
#define GPUPORT_REPORT_GITHUB_H

#include "Report/Finding.h"

namespace gpuport {

/// One line for each finding, whatever its text holds.
std::string renderGitHubAnnotations(llvm::ArrayRef<Finding> Findings);

} // namespace gpuport

#endif

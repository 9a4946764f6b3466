// Findings as a SARIF 2.1.0 log, which code scanning services and editors read.

#ifndef GPUPORT_REPORT_SARIF_H
#define GPUPORT_REPORT_SARIF_H

#include "Report/Finding.h"

namespace gpuport {

struct SarifRule {
  std::string Check, Summary, Explanation;
  Severity Level;
};

/// Relative paths stay relative. Source lines are read to turn columns from
/// bytes into characters.
std::string renderSarif(llvm::ArrayRef<Finding> Findings,
                        llvm::ArrayRef<SarifRule> Rules);

} // namespace gpuport

#endif

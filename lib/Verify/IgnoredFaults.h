// Comparing past faults of the original that the user has declared harmless.

#ifndef GPUPORT_VERIFY_IGNOREDFAULTS_H
#define GPUPORT_VERIFY_IGNOREDFAULTS_H

#include "Compare/Difference.h"
#include "Compare/Rules.h"
#include "Execute/Run.h"

namespace gpuport {

/// Fails if a name is not that of a check.
llvm::Error checkIgnoredFaults(const Rules &Allowed);

/// Makes warnings of the errors that are ignored, and judges both runs anew. A
/// port is excused as many faulty lines of a check as the original has. Returns
/// a doubt for each of those that is not seen to be the original's own: one
/// that reads alike, and faults as often or less.
std::vector<Difference> excuseFaults(RunResult &Original, RunResult &Port,
                                     const Rules &Allowed);

/// How to compare past the first error of \p Run, or "" if there is no way.
std::string suggestIgnoring(const RunResult &Run);

} // namespace gpuport

#endif

// Showing the lines in which two outputs differ, safely for a terminal.

#ifndef GPUPORT_COMPARE_DIFF_H
#define GPUPORT_COMPARE_DIFF_H

#include "Compare/Output.h"

namespace gpuport {

/// The lines of the first of \p Gaps, as Difference::Detail has them.
std::vector<std::string> showGaps(const OutputPair &Output,
                                  llvm::ArrayRef<const Gap *> Gaps,
                                  bool WithContext = true);

} // namespace gpuport

#endif

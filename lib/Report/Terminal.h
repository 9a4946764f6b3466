// Findings in compiler style: place, message and check, then the source line,
// a caret and a help line.

#ifndef GPUPORT_REPORT_TERMINAL_H
#define GPUPORT_REPORT_TERMINAL_H

#include "Report/Finding.h"
#include "llvm/Support/raw_ostream.h"

namespace gpuport {

enum class Repeats {
  /// After the first warnings of one check with one remedy in a file, the rest
  /// become a list of their lines. Errors are always shown.
  Fold,
  Show
};

/// Source lines are read from the files that the findings name.
void printFindings(llvm::raw_ostream &OS, llvm::ArrayRef<Finding> Findings,
                   Repeats Style = Repeats::Fold);

} // namespace gpuport

#endif

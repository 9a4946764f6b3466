// Users' text in a table that a spreadsheet will open.

#ifndef GPUPORT_REPORT_CSV_H
#define GPUPORT_REPORT_CSV_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace gpuport {

enum class Quoting { WhereNeeded, Always };

/// One cell, for commas, semicolons or tabs between cells. What a spreadsheet
/// would take for a formula stays text.
std::string csvCell(llvm::StringRef Text, Quoting Quotes);

} // namespace gpuport

#endif

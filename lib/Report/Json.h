// The report that --json writes.

#ifndef GPUPORT_REPORT_JSON_H
#define GPUPORT_REPORT_JSON_H

#include "Report/Finding.h"
#include "llvm/Support/JSON.h"

namespace gpuport {

/// \p Text as a JSON string, with bytes that are not UTF-8 replaced.
llvm::json::Value jsonText(llvm::StringRef Text);

llvm::json::Value toJSON(const Finding &F);

/// The whole document: its version, \p Findings and a command's \p Fields.
std::string renderJsonReport(llvm::ArrayRef<Finding> Findings,
                             llvm::json::Object Fields);

} // namespace gpuport

#endif

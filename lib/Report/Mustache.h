// Filling in a page's template.

#ifndef GPUPORT_REPORT_MUSTACHE_H
#define GPUPORT_REPORT_MUSTACHE_H

#include "llvm/Support/JSON.h"

namespace gpuport {

/// {{name}} is escaped for HTML, and {{{name}}} is not.
std::string renderMustache(llvm::StringRef Template, llvm::json::Object Values);

} // namespace gpuport

#endif

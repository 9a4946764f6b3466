// What the user reads while a project is ported, and afterwards.

#ifndef GPUPORT_TOOLS_PORTSUMMARY_H
#define GPUPORT_TOOLS_PORTSUMMARY_H

#include "Translate/Project/Project.h"

namespace gpuport {

/// For ProjectRequest::Starting. Unless \p NamesAll, it keeps quiet while the
/// work is short, and then gives a line now and then.
std::function<void(llvm::StringRef, size_t)> progressPrinter(bool NamesAll);

/// The places to port by hand come first.
void printByWeight(llvm::raw_ostream &OS, std::vector<Finding> Findings);

/// The lines for the headers beside a single file's port.
std::string listHeaders(const ProjectPort &Port);
std::string countChanges(const ProjectPort &Port);
std::string countLints(llvm::ArrayRef<Finding> Lints, llvm::StringRef Input);

} // namespace gpuport

#endif

// The supported-API page of the manual.

#ifndef GPUPORT_TOOLS_APIMAP_PAGE_H
#define GPUPORT_TOOLS_APIMAP_PAGE_H

#include "Translate/ApiMap.h"

namespace gpuport::apimap {

/// The text of docs/supported-api.md.
std::string renderPage(llvm::ArrayRef<ApiName> Names);

} // namespace gpuport::apimap

#endif

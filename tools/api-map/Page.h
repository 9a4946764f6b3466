// The supported-API page of the manual.

#ifndef GPUPORT_TOOLS_APIMAP_PAGE_H
#define GPUPORT_TOOLS_APIMAP_PAGE_H

#include "Translate/ApiMap.h"
#include "Translate/ApiNotes.h"

namespace gpuport::apimap {

/// The text of docs/supported-api.md.
std::string renderPage(llvm::ArrayRef<ApiName> Names,
                       const llvm::StringMap<ApiNote> &Notes);

} // namespace gpuport::apimap

#endif

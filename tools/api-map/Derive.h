// Making the tables of lib/Translate/Data from the installed headers.

#ifndef GPUPORT_TOOLS_APIMAP_DERIVE_H
#define GPUPORT_TOOLS_APIMAP_DERIVE_H

#include "Declarations.h"
#include "Rules.h"

namespace gpuport::apimap {

/// The texts of api-map.tsv and api-notes.tsv.
struct ApiTables {
  std::string Map, Notes;
};

/// Covers the libraries whose headers are installed on both sides, with names
/// that both releases of ROCm have wherever there are such. Fails if a rule
/// names a target that \p Hip does not declare or whose signature does not fit,
/// or leaves out a name that it has without a reason.
llvm::Expected<ApiTables> deriveApiMap(const Rules &Given, const Sdk &Cuda,
                                       const Sdk &Hip, const Sdk &OlderHip);

/// The text of hip-only.tsv, with what either release declares.
llvm::Expected<std::string> deriveHipOnly(const Sdk &Cuda, const Sdk &Hip,
                                          const Sdk &OlderHip);

} // namespace gpuport::apimap

#endif

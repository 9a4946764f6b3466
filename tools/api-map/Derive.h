// Making the two tables of lib/Translate/Data from the installed headers.

#ifndef GPUPORT_TOOLS_APIMAP_DERIVE_H
#define GPUPORT_TOOLS_APIMAP_DERIVE_H

#include "Declarations.h"
#include "Rules.h"

namespace gpuport::apimap {

/// The text of api-map.tsv, for the libraries whose headers are installed on
/// both sides. Fails if a rule names a target that HIP does not declare, or one
/// whose signature does not fit.
llvm::Expected<std::string> deriveApiMap(const Rules &Given, const Sdk &Cuda,
                                         const Sdk &Hip);

/// The text of hip-only.tsv.
llvm::Expected<std::string> deriveHipOnly(const Sdk &Cuda, const Sdk &Hip);

} // namespace gpuport::apimap

#endif

// The vendor's API on top of the runtime. Struct layouts change between SDK
// versions, so the adapter ships as source, and is compiled and cached per SDK.

#ifndef GPUPORT_EXECUTE_ADAPTER_H
#define GPUPORT_EXECUTE_ADAPTER_H

#include "Frontend/Sdk.h"

namespace gpuport {

/// The object files that implement \p Kit's API, compiled now if not cached.
llvm::Expected<std::vector<std::string>> adapterObjects(const Sdk &Kit);

} // namespace gpuport

#endif

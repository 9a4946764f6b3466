// Compiling code for a per-thread default stream.

#ifndef GPUPORT_FRONTEND_DEFAULTSTREAM_H
#define GPUPORT_FRONTEND_DEFAULTSTREAM_H

#include "Target/Target.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <vector>

namespace gpuport {

/// Among compile flags, this asks for it in either language.
constexpr llvm::StringLiteral PerThreadStreamFlag =
    "-fgpu-default-stream=per-thread";

/// What Clang's driver needs besides \p Flags, for both API calls and launches
/// to use the default stream that the vendor's compiler would give them.
std::vector<std::string> defaultStreamFlags(llvm::ArrayRef<std::string> Flags,
                                            Language Lang);

} // namespace gpuport

#endif

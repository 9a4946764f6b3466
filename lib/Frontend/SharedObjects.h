// nvcc drops the constructor of a __shared__ object, and Clang refuses it. Only
// an array can be told to stay as it is, so a single object becomes an array of
// one and a reference.

#ifndef GPUPORT_FRONTEND_SHAREDOBJECTS_H
#define GPUPORT_FRONTEND_SHAREDOBJECTS_H

#include "Frontend/RawLexer.h"

namespace gpuport {

/// Turns such declarations in \p Text, whose tokens are \p Tokens, into uses of
/// the macros in nvcc.h. No token moves.
void respellSharedObjects(llvm::ArrayRef<RawToken> Tokens, std::string &Text);

} // namespace gpuport

#endif

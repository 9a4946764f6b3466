// What CUDA and HIP call the same errors, for a comparison of printed text.

#ifndef GPUPORT_VERIFY_ERRORNAMES_H
#define GPUPORT_VERIFY_ERRORNAMES_H

#include "Compare/Tokens.h"
#include "llvm/ADT/ArrayRef.h"

namespace gpuport {

llvm::ArrayRef<Phrase> errorPhrases();

} // namespace gpuport

#endif

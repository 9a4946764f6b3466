// Headers of other parties, in the folders that -isystem names. They are never
// changed, so the port must fit them as they are.

#ifndef GPUPORT_TRANSLATE_VENDOREDHEADERS_H
#define GPUPORT_TRANSLATE_VENDOREDHEADERS_H

#include "Translate/Notes.h"

namespace gpuport {

/// Has each include of such a header see __CUDACC__, if it goes by that and
/// knows nothing of HIP. Returns whether any of them names CUDA, in which case
/// only compiling the port can tell if it fits.
bool fitVendoredHeaders(NotesByFile &Unit, llvm::ArrayRef<std::string> Flags);

} // namespace gpuport

#endif

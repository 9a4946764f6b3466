// What there is to say about a name of the API map beside its counterpart: why
// it has none, or that only ROCm 7 has it. The table, Data/api-notes.tsv, is
// made together with the map.

#ifndef GPUPORT_TRANSLATE_APINOTES_H
#define GPUPORT_TRANSLATE_APINOTES_H

#include "llvm/ADT/StringMap.h"

#include <string>

namespace gpuport {

struct ApiNote {
  /// For a name that is not ported although HIP has one like it, the reason.
  llvm::StringRef Reason;
  /// For a name that is ported, the first major release of ROCm that has its
  /// counterpart. Empty if all supported releases have it.
  llvm::StringRef Since;
};

/// Reads a table in the format of api-notes.tsv, which must outlive the result.
llvm::StringMap<ApiNote> parseApiNotes(llvm::StringRef Table);

/// Empty for a name about which there is nothing to say.
ApiNote apiNote(llvm::StringRef Cuda);

/// What a finding says about \p Cuda, a name that is not ported.
std::string whyUnported(llvm::StringRef Cuda);

} // namespace gpuport

#endif

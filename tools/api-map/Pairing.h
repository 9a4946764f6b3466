// Pairs CUDA's names with those of one release of ROCm.

#ifndef GPUPORT_TOOLS_APIMAP_PAIRING_H
#define GPUPORT_TOOLS_APIMAP_PAIRING_H

#include "Declarations.h"
#include "Rules.h"

namespace gpuport::apimap {

/// One name of the map: see ApiName and ApiNote.
struct Row {
  NameKind Kind;
  const Library *Owner;
  std::string Hip, Support, Detail, Reason, Since;

  bool isPorted() const { return !Hip.empty() || !Support.empty(); }
};

struct Pairing {
  std::map<std::string, Row> Rows;
  /// Where the rules do not agree with the headers.
  std::vector<std::string> Problems;
};

/// Of several names that fit, the one that \p Earlier has is taken. A name that
/// is not ported gets a reason if HIP declares one that is spelled like it.
Pairing pairNames(const Rules &Given, llvm::ArrayRef<const Library *> Installed,
                  const Declarations &Cuda, const Declarations &Hip,
                  const Sdk &HipKit, const Pairing &Earlier);

} // namespace gpuport::apimap

#endif

// The generator's hand-written input, lib/Translate/Data/rules.txt, whose first
// lines give its format.

#ifndef GPUPORT_TOOLS_APIMAP_RULES_H
#define GPUPORT_TOOLS_APIMAP_RULES_H

#include "Translate/ApiMap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/Regex.h"

#include <map>

namespace gpuport::apimap {

struct Exception {
  /// Set for a name that the installed CUDA headers need not declare.
  std::optional<NameKind> Kind;
  std::string Hip;
  /// If set, it replaces what comparing the signatures would give.
  std::optional<std::string> Detail;
};

struct Library {
  std::string Name;
  /// Matches the names of the CUDA headers that declare it.
  llvm::Regex Files;
  /// The headers to parse on each side.
  std::vector<std::string> CudaHeaders, HipHeaders;
  /// A CUDA prefix and a HIP prefix, in the order in which to try them.
  std::vector<std::pair<std::string, std::string>> Prefixes;
  std::map<std::string, Exception> Exceptions;
  /// Why the names that match are not ported.
  std::vector<std::pair<llvm::Regex, std::string>> Reasons;
};

struct Rules {
  std::vector<Library> Libraries;
  /// Match the names that are the vendor's internals.
  std::vector<llvm::Regex> Internal;
};

llvm::Expected<Rules> parseRules(llvm::StringRef Text);

} // namespace gpuport::apimap

#endif

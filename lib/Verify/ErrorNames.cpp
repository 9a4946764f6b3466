#include "Verify/ErrorNames.h"

#include "Translate/ApiMap.h"

using namespace llvm;

namespace gpuport {

static bool isErrorName(StringRef Cuda) {
  return Cuda == "cudaSuccess" || Cuda.starts_with("cudaError") ||
         Cuda.contains("_STATUS_");
}

ArrayRef<Phrase> errorPhrases() {
  static const std::vector<Phrase> All = [] {
    std::vector<Phrase> Phrases;
    for (const ApiName &Name : apiMap())
      if (Name.Kind == NameKind::Constant && !Name.Hip.empty() &&
          isErrorName(Name.Cuda))
        for (StringRef Text : {Name.Cuda, Name.Hip})
          Phrases.push_back({Text.str(), Name.Hip.str()});
    // The vendors, and versions of CUDA, disagree on which a bad launch is.
    for (const char *Text :
         {"invalid argument", "invalid configuration argument",
          "cudaErrorInvalidValue", "cudaErrorInvalidConfiguration",
          "hipErrorInvalidConfiguration"})
      Phrases.push_back({Text, "a bad launch"});
    return Phrases;
  }();
  return All;
}

} // namespace gpuport

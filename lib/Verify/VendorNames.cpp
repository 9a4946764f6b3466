#include "Verify/VendorNames.h"

#include "Compare/Align.h"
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

std::string withHipNames(StringRef Text) {
  std::string Result = Text.lower();
  for (StringRef Prefix : {"cuda", "cu"})
    for (size_t At = 0; (At = Result.find(Prefix, At)) != std::string::npos;)
      Result.replace(At, Prefix.size(), "hip");
  return Result;
}

bool areSameLine(ArrayRef<SourceFile> Cuda, unsigned InCuda,
                 ArrayRef<SourceFile> Hip, unsigned InHip) {
  auto TextAt = [](const SourceFile &File, unsigned Number) {
    std::vector<StringRef> Lines = splitLines(File.Text);
    return Number - 1 < Lines.size() ? withHipNames(Lines[Number - 1].trim())
                                     : "";
  };
  return any_of(Cuda, [&](const SourceFile &Original) {
    std::string Text = TextAt(Original, InCuda);
    return !Text.empty() && any_of(Hip, [&](const SourceFile &Port) {
      return TextAt(Port, InHip) == Text;
    });
  });
}

} // namespace gpuport

// A switch over a library's status codes, as in a function that names them. A
// code that HIP never returns needs no label, and two codes that HIP gives one
// value can have only one.

#include "Translate/FilePort.h"
#include "Translate/Rewrites/Rewrites.h"

using namespace llvm;

namespace gpuport {
namespace {

bool isStatus(const ApiName &Name) {
  return Name.Kind == NameKind::Constant &&
         (Name.Cuda.contains_insensitive("error") ||
          Name.Cuda.contains("_STATUS_") || Name.Library == "cuFFT");
}

void portSwitch(FilePort &F, int Open, int Close) {
  const Tokens &Code = F.Code;
  // Labels in different branches of an #if may well repeat.
  std::map<StringRef, StringRef> NamesByValue;
  for (int I = Open + 1; I < Close; ++I) {
    if (Code[I] == "switch")
      I = Code.closing(Code.closing(I + 1).value_or(I) + 1).value_or(I);
    const ApiName *Label = F.freeApiAt(I + 1);
    if (Code[I] != "case" || Code[I + 2] != ":" || !Label || !isStatus(*Label))
      continue;
    if (!Label->isPorted())
      F.replace({I, I + 2}, ("/* HIP has no " + Label->Cuda + " */").str());
    else if (!Label->Detail.empty() &&
             NamesByValue.try_emplace(Label->Detail, Label->Cuda)
                     .first->second != Label->Cuda)
      F.replace({I, I + 2},
                ("/* " + Label->Hip + " has a label above */").str());
  }
}

} // namespace

void portCaseLabels(FilePort &F) {
  for (int Switch : F.Code.find("switch"))
    if (std::optional<int> Condition = F.Code.closing(Switch + 1))
      if (std::optional<int> Close = F.Code.closing(*Condition + 1))
        portSwitch(F, *Condition + 1, *Close);
}

} // namespace gpuport

#include "Report/Finding.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace gpuport {

StringRef severityName(Severity Level) {
  switch (Level) {
  case Severity::Note:
    return "note";
  case Severity::Warning:
    return "warning";
  case Severity::Error:
    return "error";
  }
  llvm_unreachable("unknown severity");
}

void sortFindings(std::vector<Finding> &Findings) {
  auto Key = [](const Finding &F) {
    return std::tie(F.Where, F.Check, F.Message);
  };
  std::ranges::sort(Findings, {}, Key);
  Findings.erase(std::ranges::unique(Findings, {}, Key).begin(),
                 Findings.end());
}

bool hasFindingAtLeast(ArrayRef<Finding> Findings, Severity Level) {
  return any_of(Findings, [&](const Finding &F) { return F.Level >= Level; });
}

} // namespace gpuport

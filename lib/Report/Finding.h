// One thing that gpuport has to say about the user's code, whoever found it:
// the compiler, the translator, a lint or the virtual GPU.

#ifndef GPUPORT_REPORT_FINDING_H
#define GPUPORT_REPORT_FINDING_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace gpuport {

enum class Severity { Note, Warning, Error };

llvm::StringRef severityName(Severity Level);

struct Location {
  /// As the user named it. Empty when the finding has no place.
  std::string File;
  /// From 1; 0 when unknown.
  unsigned Line = 0;
  /// In bytes, from 1; 0 when unknown.
  unsigned Column = 0;

  auto operator<=>(const Location &) const = default;
};

struct RelatedPlace {
  Location Where;
  std::string Message;
};

struct Finding {
  /// The check's name, such as "missing-bounds-check".
  std::string Check;
  Severity Level = Severity::Warning;
  Location Where;
  /// States the problem.
  std::string Message;
  /// Gives the fix.
  std::string Help;
  std::vector<RelatedPlace> Related;
  /// How often it happened in a run.
  uint64_t Count = 1;
};

/// Orders findings by place, and drops exact repeats.
void sortFindings(std::vector<Finding> &Findings);

bool hasFindingAtLeast(llvm::ArrayRef<Finding> Findings, Severity Level);

} // namespace gpuport

#endif

#include "Translate/ApiNotes.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gpuport {

static constexpr char ApiNotesTable[] = {
#include "ApiNotes.inc"
};

StringMap<ApiNote> parseApiNotes(StringRef Table) {
  StringMap<ApiNote> Notes;
  for (StringRef Line : split(Table, '\n')) {
    if (Line.empty() || Line.starts_with("#"))
      continue;
    auto [Name, Fields] = Line.split('\t');
    auto [Since, Reason] = Fields.split('\t');
    Notes[Name] = {Reason, Since};
  }
  return Notes;
}

ApiNote apiNote(StringRef Cuda) {
  static const StringMap<ApiNote> Notes = parseApiNotes(ApiNotesTable);
  return Notes.lookup(Cuda);
}

std::string whyUnported(StringRef Cuda) {
  StringRef Reason = apiNote(Cuda).Reason;
  return Reason.empty() ? ("'" + Cuda + "' has no counterpart in HIP").str()
                        : ("'" + Cuda + "' is not ported: " + Reason).str();
}

} // namespace gpuport

#include "Translate/Notes.h"

#include "Support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace gpuport {

void ProgramTraits::merge(const ProgramTraits &Other) {
  AsksLastError |= Other.AsksLastError;
  LosesErrors |= Other.LosesErrors;
  ReadsArchitecture |= Other.ReadsArchitecture;
}

void FileNotes::merge(FileNotes Other) {
  // Units may reach a header by different paths; the choice must not depend on
  // which came first.
  if (Path.empty() || Other.Given > Given ||
      (Other.Given == Given && Other.Path < Path)) {
    Path = std::move(Other.Path);
    Text = std::move(Other.Text);
  }
  for (auto Flag :
       {&FileNotes::Given, &FileNotes::Checked, &FileNotes::HasErrors,
        &FileNotes::IsHip, &FileNotes::NeedsRuntime})
    this->*Flag |= Other.*Flag;
  for (auto Names :
       {&FileNotes::Headers, &FileNotes::OpeningLines, &FileNotes::UserNames,
        &FileNotes::Collisions, &FileNotes::OuterMacros})
    (this->*Names).merge(Other.*Names);
  for (auto Places :
       {&FileNotes::VendorUses, &FileNotes::Kept, &FileNotes::UserIncludes,
        &FileNotes::TakenBranches, &FileNotes::LaunchExpressions})
    (this->*Places).merge(Other.*Places);
  Edits.merge(Other.Edits);
  LastErrorEdits.merge(Other.LastErrorEdits);
  append_range(Findings, Other.Findings);
  for (auto [Offset, OnDevice] : Other.Assembly)
    Assembly[Offset] |= OnDevice;
  for (auto &[Offset, Names] : Other.Pastes)
    Pastes[Offset].merge(Names);
  Stringized.merge(Other.Stringized);
  Versions.merge(Other.Versions);
}

Location FileNotes::locate(unsigned Offset) const {
  StringRef Before = StringRef(Text).take_front(Offset);
  return {Path, static_cast<unsigned>(Before.count('\n') + 1),
          static_cast<unsigned>(Before.size() - Before.rfind('\n'))};
}

std::string fileKey(StringRef Path) {
  SmallString<256> Real;
  return sys::fs::real_path(Path, Real) ? absolutePath(Path) : Real.str().str();
}

} // namespace gpuport

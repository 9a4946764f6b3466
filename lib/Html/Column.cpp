#include "Html/Column.h"

#include "Compare/Align.h"
#include "Support/Files.h"

using namespace llvm;

namespace gpuport {

bool isSameFile(StringRef A, StringRef B) {
  return A == B || (!A.empty() && absolutePath(A) == absolutePath(B));
}

std::vector<LineProfile> LineProfile::read(const Profile &Run) {
  std::vector<LineProfile> Lines;
  std::map<std::tuple<StringRef, StringRef, unsigned>, size_t> Places;
  for (const LaunchCounts &Launch : Run.Launches)
    for (const auto &[Where, Counts, Samples] : Launch.Lines) {
      auto [Place, IsNew] = Places.try_emplace(
          {Launch.Name, Where.File, Where.Line}, Lines.size());
      if (IsNew)
        Lines.push_back({Launch.Name, Where.File, Where.Line});
      LineProfile &Sum = Lines[Place->second];
      Sum.Counts.add(Counts);
      for (const LaneSample &New : Samples)
        if (LaneSample &Kept = Sum.Samples[New.Kind]; New.Cost > Kept.Cost)
          Kept = New;
    }
  return Lines;
}

int64_t LineProfile::cost() const {
  int64_t Sum = 0;
  for (const auto &[Key, Count] : Counts)
    if (StringRef Name = Key;
        Name.ends_with("_sectors") || Name.starts_with("shared_") ||
        is_contained({"atomics", "barriers", "divergent_branches"}, Name))
      Sum += Count;
  return Sum;
}

std::string Column::title() const {
  return languageName(Side->Gpu->Lang) +
         (Side->RanOn.empty() ? ", not run" : " on a " + Side->RanOn);
}

StringRef Column::sourceLine(StringRef File, unsigned Line) const {
  for (const SourceFile &Source : Side->Sources)
    if (isSameFile(Source.Path, File))
      if (std::vector<StringRef> Text = splitLines(Source.Text);
          Line >= 1 && Line <= Text.size())
        return Text[Line - 1].trim();
  return "";
}

} // namespace gpuport

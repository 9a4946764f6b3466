#include "Html/Column.h"

#include "Compare/Align.h"
#include "Support/Files.h"

using namespace llvm;

namespace gpuport {

static std::vector<const json::Object *> objectsOf(const json::Object &Record,
                                                   StringRef Key) {
  std::vector<const json::Object *> Objects;
  if (const json::Array *Items = Record.getArray(Key))
    for (const json::Value &Item : *Items)
      if (const json::Object *Each = Item.getAsObject())
        Objects.push_back(Each);
  return Objects;
}

static void addRecord(LineProfile &Sum, const json::Object &Record) {
  if (const json::Object *Counters = Record.getObject("counters"))
    for (const auto &[Name, Count] : *Counters)
      Sum.Counters[Name.str()] += Count.getAsInteger().value_or(0);
  for (const json::Object *Sample : objectsOf(Record, "samples")) {
    LaneSample New = {integerOf(*Sample, "bytes"), integerOf(*Sample, "cost")};
    for (const json::Object *Lane : objectsOf(*Sample, "lanes"))
      New.Values[integerOf(*Lane, "lane")] = integerOf(*Lane, "value");
    if (LaneSample &Kept = Sum.Samples[textOf(*Sample, "kind").str()];
        New.Cost > Kept.Cost)
      Kept = std::move(New);
  }
}

int64_t integerOf(const json::Object &Record, StringRef Key) {
  return Record.getInteger(Key).value_or(0);
}

StringRef textOf(const json::Object &Record, StringRef Key) {
  return Record.getString(Key).value_or("");
}

bool isSameFile(StringRef A, StringRef B) {
  return A == B || (!A.empty() && absolutePath(A) == absolutePath(B));
}

std::vector<LineProfile> LineProfile::read(const SideReport &Side) {
  std::vector<LineProfile> Lines;
  std::map<std::tuple<StringRef, StringRef, unsigned>, size_t> Places;
  for (const json::Object *Launch : Column{&Side}.records("kernel"))
    for (const json::Object *Record : objectsOf(*Launch, "lines")) {
      StringRef Kernel = textOf(*Launch, "name"),
                File = textOf(*Record, "file");
      unsigned Line = integerOf(*Record, "line");
      auto [Place, IsNew] =
          Places.try_emplace({Kernel, File, Line}, Lines.size());
      if (IsNew)
        Lines.push_back({Kernel.str(), File.str(), Line});
      addRecord(Lines[Place->second], *Record);
    }
  return Lines;
}

int64_t LineProfile::cost() const {
  int64_t Sum = 0;
  for (const auto &[Key, Count] : Counters)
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

std::vector<const json::Object *> Column::records(StringRef Type) const {
  std::vector<const json::Object *> Found;
  for (const json::Object &Record : Side->Run.Records)
    if (textOf(Record, "type") == Type)
      Found.push_back(&Record);
  return Found;
}

} // namespace gpuport

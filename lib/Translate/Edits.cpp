#include "Translate/Edits.h"

using namespace llvm;

namespace gpuport {

void EditList::replace(ByteRange Range, std::string Text, StringRef Rewrite) {
  Edits.insert({Range.Begin, Edit::Replaces, 0, Range.End, std::move(Text),
                Rewrite.str()});
}

void EditList::wrap(ByteRange Range, std::string Before, std::string After,
                    StringRef Rewrite) {
  int64_t Length = Range.End - Range.Begin;
  if (!Before.empty())
    Edits.insert({Range.Begin, Edit::Opens, -Length, Range.Begin,
                  std::move(Before), Rewrite.str()});
  if (!After.empty())
    Edits.insert({Range.End, Edit::Closes, Length, Range.End, std::move(After),
                  Rewrite.str()});
}

void EditList::insertLines(unsigned Offset, std::string Text, StringRef Rewrite,
                           unsigned Rank) {
  Edits.insert({Offset, Edit::Opens, INT64_MIN + Rank, Offset, std::move(Text),
                Rewrite.str()});
}

void EditList::merge(const EditList &Other) {
  Edits.insert(Other.begin(), Other.end());
}

bool EditList::replaces(unsigned Offset) const {
  auto After = Edits.lower_bound({Offset + 1, Edit::Closes, INT64_MIN});
  for (auto It = std::reverse_iterator(After); It != Edits.rend(); ++It)
    if (It->Role == Edit::Replaces)
      return Offset < It->End;
  return false;
}

std::string EditList::take(ByteRange Range, StringRef Original) {
  auto First = Edits.lower_bound({Range.Begin, Edit::Opens, INT64_MIN});
  auto Last = Edits.lower_bound({Range.End, Edit::Opens, INT64_MIN});
  EditList Inner;
  for (auto It = First; It != Last; It = Edits.erase(It)) {
    Edit Moved = *It;
    Moved.Begin -= Range.Begin;
    Moved.End -= Range.Begin;
    Inner.Edits.insert(std::move(Moved));
  }
  EditedText Result = Inner.apply(Original.slice(Range.Begin, Range.End));
  // Put back, a conflict overlaps whatever replaces the range, and is reported.
  for (Edit &Conflict : Result.Conflicts) {
    Conflict.Begin += Range.Begin;
    Conflict.End += Range.Begin;
    Edits.insert(std::move(Conflict));
  }
  return Result.Text;
}

EditedText EditList::apply(StringRef Original) const {
  EditedText Result{.LineOrigins = {0}};
  unsigned Done = 0;
  auto CopyUpTo = [&](unsigned End) {
    StringRef Kept = Original.slice(Done, End);
    for (size_t I = 0; (I = Kept.find('\n', I)) != StringRef::npos;)
      Result.LineOrigins.push_back(Done + ++I);
    Result.Text += Kept;
  };
  for (const Edit &E : Edits) {
    if (E.Begin < Done) {
      Result.Conflicts.push_back(E);
      continue;
    }
    CopyUpTo(E.Begin);
    Result.LineOrigins.insert(Result.LineOrigins.end(),
                              StringRef(E.Text).count('\n'), E.Begin);
    Result.Text += E.Text;
    Done = E.End;
    if (Result.Text.ends_with('\n'))
      Result.LineOrigins.back() = Done;
  }
  CopyUpTo(Original.size());
  return Result;
}

} // namespace gpuport

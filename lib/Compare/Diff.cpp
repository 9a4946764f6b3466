#include "Compare/Diff.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gpuport {

/// A line of a diff, safe for a terminal and cut to the part from \p Near on.
static std::string detailLine(char Sign, StringRef Line, size_t Near = 0) {
  constexpr size_t Width = 120;
  std::string Text = {Sign, ' '};
  bool HasEnd = Line.consume_back("\n");
  if (Line.size() > Width && Near > Width / 2) {
    Line = Line.substr(Near - Width / 2);
    Text += "...";
  }
  for (unsigned char C : Line.take_front(Width))
    Text += (C >= ' ' && C != 0x7f) || C == '\t'
                ? std::string(1, C)
                : "\\x" + utohexstr(C, true, 2);
  return Text + (Line.size() > Width ? "..." : HasEnd ? "" : " (no line end)");
}

std::vector<std::string> showGaps(const OutputPair &Output,
                                  ArrayRef<const Gap *> Gaps,
                                  bool WithContext) {
  constexpr size_t MostLines = 12, MostInARow = 4;
  const auto &[A, B] = Output.Lines;
  std::vector<std::string> Shown;
  while (Output.isText() && !Gaps.empty()) {
    if (Shown.size() >= MostLines) {
      Shown.emplace_back("  ...");
      break;
    }
    const Gap &First = *Gaps.front();
    std::array<std::vector<size_t>, 2> Changed;
    for (size_t Reached = First.Line[TheOriginal];
         !Gaps.empty() && Gaps.front()->Line[TheOriginal] <= Reached + 1;) {
      const Gap &Next = *Gaps.consume_front();
      Reached = Next.Line[TheOriginal];
      for (Which Side : {TheOriginal, ThePort})
        if (Next.IsIn[Side] &&
            (Changed[Side].empty() || Changed[Side].back() != Next.Line[Side]))
          Changed[Side].push_back(Next.Line[Side]);
    }
    size_t Near = 0;
    if (First.IsIn[TheOriginal] && First.IsIn[ThePort]) {
      StringRef Text = A[First.Line[TheOriginal]].Text;
      Near = llvm::mismatch(Text, B[First.Line[ThePort]].Text).first -
             Text.begin();
    }
    if (WithContext && First.Line[TheOriginal] > 0)
      Shown.push_back(detailLine(' ', A[First.Line[TheOriginal] - 1].Text));
    for (auto [Sign, Lines, Indices] :
         zip_equal(StringRef("-+"), Output.Lines, Changed)) {
      for (size_t Index : ArrayRef(Indices).take_front(MostInARow))
        Shown.push_back(detailLine(Sign, Lines[Index].Text, Near));
      if (Indices.size() > MostInARow)
        Shown.push_back({Sign, ' ', '.', '.', '.'});
    }
  }
  return Shown;
}

} // namespace gpuport

// A port's lines have other numbers, which a program may print beside an error.
// Each side is built again with its source further down in the file. A number
// that grows by just that much is a line number.

#include "Compare/OpenComparison.h"

using namespace llvm;

namespace gpuport {

void tryLineNumbers(OpenComparison &Case) {
  constexpr unsigned Shift = 1000;
  auto IsOther = [](const OutputPair &Output, const Gap &Open) {
    return !Output.isText() || !Open.IsNumber || Open.isFloat() ||
           any_of(Open.Text,
                  [](StringRef Number) { return !(valueOf(Number) > 0); });
  };
  // Building is dear, so it is done only where it can change the verdict.
  if (!Case.hasOpenGap() || Case.hasOpenGap(IsOther) ||
      !Case.openResults().empty())
    return;
  std::array<std::shared_ptr<const Observation>, 2> Runs;
  std::array<std::optional<GapFinder>, 2> Changes;
  // Unset if that side cannot be built again.
  auto Grows = [&](Which Side, const OutputPair &Output,
                   const Gap &Open) -> std::optional<bool> {
    Runs[Side] = Case.Sides[Side]->rerun({.LineShift = Shift});
    if (Runs[Side] && !Changes[Side])
      Changes[Side].emplace(Case.changesIn(Side, *Runs[Side]));
    if (!Changes[Side])
      return std::nullopt;
    const Gap *Changed = Changes[Side]->find(Output, Open, Side);
    return Changed && Changed->IsNumber &&
           valueOf(Changed->Text[ThePort]) == valueOf(Open.Text[Side]) + Shift;
  };
  auto NamesSource = [&](const OutputPair &Output, const Gap &Open) {
    return any_of(Case.Words.split(
                      Output.Lines[TheOriginal][Open.Line[TheOriginal]].Text),
                  [](const TextToken &Each) {
                    return is_contained(Each.Meanings,
                                        OpenComparison::SourceName);
                  });
  };
  Case.allowGaps(
      "line-number", "numbers differ that are lines of the source",
      [&](const OutputPair &Output, Gap &Open) {
        std::optional<bool> InOriginal = Grows(TheOriginal, Output, Open);
        if (InOriginal == false)
          return false;
        std::optional<bool> InPort = Grows(ThePort, Output, Open);
        if (!InOriginal && !InPort && NamesSource(Output, Open))
          doubt(Open, "it may be a line of the source");
        bool IsLine = InPort.value_or(InOriginal.has_value());
        // The program may print its line to tell which check has failed.
        bool IsSame = IsLine && Case.Options.AreSameLine &&
                      Case.Options.AreSameLine(valueOf(Open.Text[TheOriginal]),
                                               valueOf(Open.Text[ThePort]));
        if (IsLine && !IsSame)
          doubt(Open,
                "it is a line of the source, and may name another statement");
        return IsSame;
      });
}

} // namespace gpuport

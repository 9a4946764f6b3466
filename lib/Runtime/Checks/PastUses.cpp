#include "Runtime/Checks/PastUses.h"

#include <algorithm>

namespace gpuport::rt {

/// The uses that \p New takes the place of.
static LineUse replacedBy(LineUse New) {
  return useOf(cellsOf(New, Touch::Read), Touch::Read) |
         racingWith(writtenCellsOf(New), Touch::Read);
}

/// Returns whether nothing is left of \p Old.
static bool subtract(PageUse &Old, const PageUse &New) {
  if (Old.Shift != New.Shift)
    return false;
  if (Old.Lines.empty() && New.Lines.empty()) {
    Old.Every &= ~replacedBy(New.Every);
    return !Old.Every;
  }
  Old.Lines.resize(Old.lineCount(), Old.Every);
  LineUse Left = 0;
  for (size_t Line = 0; Line < Old.Lines.size(); ++Line)
    Left |= Old.Lines[Line] &= ~replacedBy(New[Line]);
  return !Left;
}

void PastUses::add(const Footprint &Used, Time When, Time OldestPending) {
  if (Used.HasUnrecordedReads)
    AllReadAt = When;
  for (const PageUse &New : Used.Pages) {
    if (New.Index >= Pages.size())
      Pages.resize(New.Index + 1);
    std::vector<Layer> &Layers = Pages[New.Index];
    for (Layer &Old : Layers)
      if (Old.When >= OldestPending && subtract(Old.Cells, New))
        Old.When = 0;
    std::erase_if(Layers,
                  [&](const Layer &Old) { return Old.When < OldestPending; });
    Layers.push_back({When, New});
  }
}

static std::optional<PastUses::Use> firstUse(const PageUse &Page, Time When,
                                             size_t Begin, size_t End,
                                             bool WithReads) {
  size_t Start = Page.offsetOf(0, 0);
  size_t First = (std::max(Begin, Start) - Start) >> Page.Shift;
  size_t Last = (std::min(End - Start, PageBytes) - 1) >> Page.Shift;
  for (size_t Line = First / CellsPerLine; Line <= Last / CellsPerLine;
       ++Line) {
    CellMask Written = writtenCellsOf(Page[Line]);
    CellMask Cells =
        Written | (WithReads ? cellsOf(Page[Line], Touch::Read) : 0);
    if (Line == First / CellsPerLine)
      Cells &= AllCells << First % CellsPerLine;
    if (Line == Last / CellsPerLine)
      Cells &= (2U << Last % CellsPerLine) - 1;
    if (!Cells)
      continue;
    unsigned Cell = std::countr_zero(Cells);
    return PastUses::Use{std::max(Begin, Page.offsetOf(Line, Cell)), When,
                         bool(Written >> Cell & 1),
                         bool(cellsOf(Page[Line], Touch::Update) >> Cell & 1)};
  }
  return std::nullopt;
}

std::optional<PastUses::Use>
PastUses::find(size_t Begin, size_t End, bool WithReads,
               const std::function<bool(Time)> &IsPending) const {
  std::optional<Use> Found;
  if (Begin == End)
    return Found;
  if (WithReads && AllReadAt && IsPending(AllReadAt))
    Found = {Begin, AllReadAt, false, false};
  for (size_t Page = Begin / PageBytes;
       Page < Pages.size() && Page * PageBytes < End; ++Page) {
    for (const Layer &Old : Pages[Page])
      if (std::optional<Use> Own =
              IsPending(Old.When)
                  ? firstUse(Old.Cells, Old.When, Begin, End, WithReads)
                  : std::nullopt;
          Own && (!Found || Own->isBefore(*Found)))
        Found = Own;
    if (Found)
      break;
  }
  return Found;
}

} // namespace gpuport::rt

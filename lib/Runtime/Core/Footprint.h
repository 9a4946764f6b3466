// Which parts of an allocation a launch has touched, and how.
//
// Memory is cut into cells of 1, 2 or 4 bytes, and sixteen cells make a line. A
// line's use is a word with sixteen bits for each way to touch a cell.

#ifndef GPUPORT_RUNTIME_CORE_FOOTPRINT_H
#define GPUPORT_RUNTIME_CORE_FOOTPRINT_H

#include "Runtime/Core/Memory.h"

#include <bit>

namespace gpuport::rt {

/// Threads that touch a cell in the same way do not race, but for Write.
enum class Touch : uint32_t {
  Read,
  Write,
  /// With an atomic.
  Update,
  /// By storing the constant that all such threads store.
  Agree,
};

constexpr unsigned CellsPerLine = 16;

/// A bit for each cell of a line.
using CellMask = uint32_t;
using LineUse = uint64_t;

constexpr CellMask AllCells = (1U << CellsPerLine) - 1;

constexpr LineUse useOf(CellMask Cells, Touch How) {
  return LineUse{Cells} << CellsPerLine * unsigned(How);
}

constexpr LineUse everyUseOf(CellMask Cells) {
  return Cells * LineUse{0x0001000100010001};
}

constexpr CellMask cellsOf(LineUse Use, Touch How) {
  return Use >> CellsPerLine * unsigned(How) & AllCells;
}

constexpr CellMask writtenCellsOf(LineUse Use) {
  return cellsOf(Use, Touch::Write) | cellsOf(Use, Touch::Update) |
         cellsOf(Use, Touch::Agree);
}

/// The uses that race with touching \p Cells in the way \p How.
constexpr LineUse racingWith(CellMask Cells, Touch How) {
  return everyUseOf(Cells) ^ (How == Touch::Write ? 0 : useOf(Cells, How));
}

/// Calls \p Visit with the first and the count of each run of \p Cells.
void forEachRun(CellMask Cells, auto Visit) {
  while (Cells) {
    unsigned First = std::countr_zero(Cells);
    Visit(First, unsigned(std::countr_one(Cells >> First)));
    Cells &= Cells + (1U << First);
  }
}

struct PageUse {
  size_t Index = 0;
  /// A cell has 1 << Shift bytes.
  unsigned Shift = 0;
  /// The use of every line, if Lines is empty.
  LineUse Every = 0;
  std::vector<LineUse> Lines;

  size_t lineCount() const { return PageBytes / CellsPerLine >> Shift; }
  LineUse operator[](size_t Line) const {
    return Lines.empty() ? Every : Lines[Line];
  }
  size_t offsetOf(size_t Line, unsigned Cell) const {
    return Index * PageBytes + ((Line * CellsPerLine + Cell) << Shift);
  }
};

struct Footprint {
  Allocation *Memory = nullptr;
  bool Reads = false, Writes = false;
  /// Whether it was read in more places than Pages has.
  bool HasUnrecordedReads = false;
  /// Whether it was made for the check of streams, so that Pages tells each
  /// byte that was read.
  bool IsExact = false;
  std::vector<PageUse> Pages;
};

} // namespace gpuport::rt

#endif

#include "Runtime/Host/TiledProduct.h"

#include "Runtime/Engine/Workers.h"

#include <atomic>
#include <cfenv>

namespace gpuport::rt::host {

static char *elementOf(const Operand &Matrix, int64_t Row, int64_t Column) {
  return static_cast<char *>(const_cast<void *>(Matrix.Start)) +
         (Column * Matrix.Leading + Row) * sizeOf(Matrix.Type);
}

static bool overlap(const Operand &X, const Operand &Y) {
  return X.Start < elementOf(Y, Y.Rows, Y.Columns - 1) &&
         Y.Start < elementOf(X, X.Rows, X.Columns - 1);
}

void forEachTile(const Operand &A, bool TransposesA, const Operand &B,
                 bool TransposesB, const Operand &C,
                 const std::function<void(const Tile &)> &Compute) {
  // Every unrolling of OpenBLAS's kernels divides it.
  constexpr int64_t Side = 384;
  int64_t Down = (C.Rows + Side - 1) / Side;
  int64_t Tiles = Down * ((C.Columns + Side - 1) / Side);
  // A result that overwrites its input would depend on the tiles' order.
  if (Tiles <= 1 || !A.Rows || !A.Columns || !A.Start || overlap(A, C) ||
      overlap(B, C))
    return Compute({A.Start, B.Start, const_cast<void *>(C.Start), int(C.Rows),
                    int(C.Columns)});
  std::fenv_t Callers;
  std::fegetenv(&Callers);
  std::atomic<int64_t> Next = 0;
  runOnWorkers([&] {
    std::fenv_t Own;
    std::fegetenv(&Own);
    std::fesetenv(&Callers);
    for (int64_t Index = Next++; Index < Tiles; Index = Next++) {
      int64_t Row = Index % Down * Side, Column = Index / Down * Side;
      Compute({TransposesA ? elementOf(A, 0, Row) : elementOf(A, Row, 0),
               TransposesB ? elementOf(B, Column, 0) : elementOf(B, 0, Column),
               elementOf(C, Row, Column), int(std::min(Side, C.Rows - Row)),
               int(std::min(Side, C.Columns - Column))});
    }
    std::fesetenv(&Own);
  });
}

} // namespace gpuport::rt::host

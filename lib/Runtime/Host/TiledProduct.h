// A matrix product on all cores. The result is cut into tiles by its shape
// alone, and each is one call of OpenBLAS on one thread, so that every bit is
// the same with any number of cores.

#ifndef GPUPORT_RUNTIME_HOST_TILEDPRODUCT_H
#define GPUPORT_RUNTIME_HOST_TILEDPRODUCT_H

#include "Runtime/Host/BlasRoutine.h"

namespace gpuport::rt::host {

/// The part of a product that one call computes.
struct Tile {
  const void *A, *B;
  void *C;
  int Rows, Columns;
};

/// Calls \p Compute for each tile of C = op(A) op(B). The operands are as they
/// are stored.
void forEachTile(const Operand &A, bool TransposesA, const Operand &B,
                 bool TransposesB, const Operand &C,
                 const std::function<void(const Tile &)> &Compute);

} // namespace gpuport::rt::host

#endif

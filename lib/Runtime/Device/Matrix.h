// How a warp holds the matrices of a tensor-core product, D = A * B + C.
//
// A matrix is made of tiles that take one register of each lane. A tile is
// eight lines, each held by four lanes in a row. The lines are rows, except in
// B, where they are columns.

#ifndef GPUPORT_RUNTIME_DEVICE_MATRIX_H
#define GPUPORT_RUNTIME_DEVICE_MATRIX_H

#include <cstdint>

namespace gpuport::abi {

enum class Element : uint8_t { F16, BF16, TF32, F32, F64, S8, U8, S32 };

constexpr unsigned bytesOf(Element Kind) {
  constexpr unsigned Bytes[] = {2, 2, 4, 4, 8, 1, 1, 4};
  return Bytes[unsigned(Kind)];
}

struct Fragment {
  static constexpr unsigned Lanes = 32, LanesPerLine = 4, LinesPerTile = 8;

  unsigned Lines, LineLength;
  /// How many neighbours in a line one lane holds.
  unsigned Run;
  /// Whether the next tile continues the same lines, as in B.
  bool TilesFollowLines;

  struct Place {
    unsigned Line, Along;
  };

  /// How many elements each lane holds.
  constexpr unsigned size() const { return Lines * LineLength / Lanes; }

  /// Lane L's element \p Index is L / 4 lines and L % 4 runs beyond lane 0's.
  constexpr Place placeOf(unsigned Index, unsigned Lane = 0) const {
    unsigned Tile = Index / Run, Length = LanesPerLine * Run;
    unsigned Down = Lines / LinesPerTile, Across = LineLength / Length;
    unsigned Band = TilesFollowLines ? Tile / Across : Tile % Down;
    unsigned Step = TilesFollowLines ? Tile % Across : Tile / Down;
    return {Band * LinesPerTile + Lane / LanesPerLine,
            Step * Length + Lane % LanesPerLine * Run + Index % Run};
  }
};

/// Lowered code passes it as an i64.
struct MatrixProduct {
  static constexpr unsigned LargestOperand = 512;

  uint8_t M, N, K;
  Element A, B, C, D;
  bool Saturates;

  static constexpr unsigned runOf(Element Kind) {
    return bytesOf(Kind) < 4 ? 4 / bytesOf(Kind) : 1;
  }
  constexpr Fragment left() const { return {M, K, runOf(A), false}; }
  constexpr Fragment right() const { return {N, K, runOf(B), true}; }
  constexpr Fragment accumulator() const { return {M, N, 2, false}; }
};

} // namespace gpuport::abi

#endif

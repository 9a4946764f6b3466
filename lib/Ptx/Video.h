// What one of PTX's video instructions asks for, read from its modifiers and
// from the selectors on its operands.
//
// Scalar and SIMD forms are described alike, as steps. A step takes two fields
// of the 64 bits that hold source b above source a, and computes with them
// exactly. The result then starts as source c: each step either replaces a
// field of it, or is combined with the whole of it.

#ifndef GPUPORT_PTX_VIDEO_H
#define GPUPORT_PTX_VIDEO_H

#include "Ptx/Syntax.h"

namespace gpuport {

struct VideoInstruction {
  enum OperationKind {
    Add,
    Subtract,
    Distance,
    Least,
    Greatest,
    Average,
    ShiftLeft,
    ShiftRight,
    MultiplyAdd,
    Compare
  };
  struct Field {
    unsigned First = 0, Bits = 32;
    bool Signed = false;
  };
  struct Step {
    Field A, B, Result;
  };

  OperationKind Operation = Add;
  /// Of Compare: "eq", "ne", "lt", "le", "gt" or "ge".
  llvm::StringRef Comparison;
  llvm::SmallVector<Step, 4> Steps;
  /// Add, Least or Greatest, if the steps are combined with source c.
  std::optional<OperationKind> Secondary;
  /// Whether a step's value is clamped to what its field of the result holds.
  bool Saturates = false;
  /// Whether a step's value is cut to 32 bits before it is combined.
  bool Overflows = false;
  /// Whether a shift's count is taken modulo 32, and not limited to 32.
  bool Wraps = false;
  /// MultiplyAdd gives (a * b + c + PlusOne) >> Scale, with these negations.
  bool PlusOne = false, NegatesProduct = false, NegatesAddend = false;
  unsigned Scale = 0;

  /// The registers, without selectors and signs. There are two or three
  /// sources.
  llvm::StringRef Destination;
  llvm::SmallVector<PtxTerm, 3> Sources;
};

/// Nothing unless \p Statement is a valid video instruction, of a form for
/// which NVIDIA's GPUs give the result that PTX's manual describes.
std::optional<VideoInstruction> readVideo(const PtxStatement &Statement);

} // namespace gpuport

#endif

// Turning the text of an inline PTX statement into C++.

#ifndef GPUPORT_TRANSLATE_PTX_PTX_H
#define GPUPORT_TRANSLATE_PTX_PTX_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace gpuport {

struct AsmOperand {
  /// The constraint's letter: h, r, l, f, d or n.
  char Class;
  /// A C++ expression.
  std::string Code;
  bool IsOutput = false;
};

struct PtxTranslation {
  /// One C++ statement on one line, without its semicolon.
  std::string Code;
  /// If not empty, the instruction or register that has no port.
  std::string Obstacle;
  /// Whether the code depends on the warp being 32 lanes.
  bool KnowsWarp = false;
};

PtxTranslation translatePtx(llvm::StringRef Template,
                            llvm::ArrayRef<AsmOperand> Operands);

} // namespace gpuport

#endif

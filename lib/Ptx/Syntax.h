// The syntax of inline PTX. Names are not resolved here, so the text may be as
// the source has it (%0, %%laneid) or as LLVM holds it ($0, %laneid).

#ifndef GPUPORT_PTX_SYNTAX_H
#define GPUPORT_PTX_SYNTAX_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <vector>

namespace gpuport {

/// A register or a number.
struct PtxTerm {
  llvm::StringRef Text;
  /// Written after a - or a !.
  bool Negated = false;
};

struct PtxOperandSyntax {
  /// One, or those of {a, b}, a|p or [a, {x, y}].
  llvm::SmallVector<PtxTerm, 2> Terms;
  /// What is added to the first: [a + 4].
  llvm::SmallVector<PtxTerm, 1> Offsets;
};

struct PtxStatement {
  enum KindType { Instruction, Declaration, Label, OpenScope, CloseScope };

  KindType Kind;
  /// The opcode, the declared registers' type, or the label.
  llvm::StringRef Name;
  /// The p of @p.
  std::optional<PtxTerm> Guard;
  /// Of a declaration, the registers. One written r<4> has the count as Offset.
  llvm::SmallVector<PtxOperandSyntax, 4> Operands;
};

/// The statements of \p Text, or nothing if it has syntax that is not modelled.
std::optional<std::vector<PtxStatement>> parsePtx(llvm::StringRef Text);

} // namespace gpuport

#endif

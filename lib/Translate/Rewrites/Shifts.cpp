// On NVIDIA's GPUs a shift by the operand's width or more shifts every bit out.
// AMD's take the count modulo the width, and Clang assumes that it is smaller.
// A shift whose count is written so as to reach the width gets a stand-in.

#include "Translate/AstUnit.h"
#include "Translate/Rewrites/Rewrites.h"

using namespace clang;
using namespace llvm;

namespace gpuport {
namespace {

std::optional<int64_t> constantOf(const AstUnit &U, const Expr *E) {
  Expr::EvalResult Value;
  if (E->isValueDependent() || !E->EvaluateAsInt(Value, U.Context))
    return std::nullopt;
  return Value.Val.getInt().tryExtValue();
}

/// The largest value of the count \p E, whose parts are taken not to be
/// negative. Nothing if the way it is written does not tell.
std::optional<int64_t> largest(const AstUnit &U, const Expr *E,
                               unsigned Depth = 4) {
  E = E->IgnoreParenCasts();
  if (std::optional<int64_t> Value = constantOf(U, E))
    return Value;
  if (const VarDecl *Variable = analysis::variableOf(E)) {
    if (nameOf(Variable) == "warpSize" && !U.isUsers(*Variable))
      return 32;
    return Depth > 0 && Variable->hasInit() && !isa<ParmVarDecl>(Variable) &&
                   !constantOf(U, Variable->getInit())
               ? largest(U, Variable->getInit(), Depth - 1)
               : std::nullopt;
  }
  if (const auto *Call = dyn_cast<CallExpr>(E)) {
    StringRef Name = nameOf(U.libraryCallee(*Call));
    if (is_contained({"__popc", "__clz", "__ffs"}, Name))
      return 32;
    if (is_contained({"__popcll", "__clzll", "__ffsll"}, Name))
      return 64;
  }
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  if (!Binary)
    return std::nullopt;
  std::optional<int64_t> Left = largest(U, Binary->getLHS(), Depth),
                         Right = largest(U, Binary->getRHS(), Depth);
  switch (Binary->getOpcode()) {
  case BO_And:
    return Left && Right ? std::min(Left, Right) : Left ? Left : Right;
  case BO_Rem:
    return Right ? std::optional(*Right - 1) : Right;
  case BO_Add:
    return Left && Right ? std::optional(*Left + *Right) : std::nullopt;
  case BO_Sub:
    return Left ? *Left - constantOf(U, Binary->getRHS()).value_or(0) : Left;
  default:
    return std::nullopt;
  }
}

/// Whether \p Shift is that of "(1 << n) - 1" or "~0 << n", the masks that
/// leave n bits on one side.
bool makesMask(const AstUnit &U, const BinaryOperator &Shift) {
  Expr::EvalResult Bits;
  if (!Shift.getLHS()->EvaluateAsInt(Bits, U.Context))
    return false;
  const auto *Outer =
      dyn_cast_if_present<BinaryOperator>(U.writtenParent(&Shift));
  return Bits.Val.getInt().isAllOnes() ||
         (Bits.Val.getInt().isOne() && Outer && Outer->getOpcode() == BO_Sub &&
          constantOf(U, Outer->getRHS()) == 1);
}

/// Whether \p Shift is half of a rotation, which comes out the same everywhere.
bool rotates(const AstUnit &U, const BinaryOperator &Shift) {
  const auto *Outer =
      dyn_cast_if_present<BinaryOperator>(U.writtenParent(&Shift));
  return Outer && Outer->getOpcode() == BO_Or &&
         all_of(Outer->children(), [&](const Stmt *Child) {
           const auto *Half = dyn_cast<BinaryOperator>(
               cast<Expr>(Child)->IgnoreParenImpCasts());
           const VarDecl *Value = analysis::variableOf(Shift.getLHS());
           return Half && Half->isShiftOp() && Value &&
                  analysis::variableOf(Half->getLHS()) == Value;
         });
}

} // namespace

void portShifts(AstUnit &U) {
  for (auto [Shift, Function] : U.all<BinaryOperator>()) {
    if (!(Shift->isShiftOp() || Shift->isShiftAssignOp()) ||
        !runsOnDevice(Function) || Shift->isInstantiationDependent() ||
        !Shift->getType()->isIntegerType() || constantOf(U, Shift->getRHS()))
      continue;
    int64_t Width = std::max(32U, U.Context.getIntWidth(Shift->getType()));
    std::optional<int64_t> Count = largest(U, Shift->getRHS());
    if (Count ? *Count >= Width && !rotates(U, *Shift) : makesMask(U, *Shift))
      U.wrap(*Shift->getRHS(), "gpuport::shift_count(", ")");
  }
}

} // namespace gpuport

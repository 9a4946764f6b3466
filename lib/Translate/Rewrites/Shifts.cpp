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

/// The largest value of a count, whose parts are taken not to be negative.
/// Nothing if the way it is written does not tell.
class Largest {
public:
  using Bound = std::optional<int64_t>;

  Largest(const AstUnit &U, int64_t Width) : U(U), Width(Width) {}

  Bound of(const Expr *E, unsigned Depth = 4) const {
    E = E->IgnoreParenCasts();
    if (Bound Value = constantOf(U, E))
      return std::clamp(*Value, -Limit, Limit);
    if (const VarDecl *Variable = analysis::variableOf(E))
      return ofVariable(*Variable, Depth);
    if (const auto *Call = dyn_cast<CallExpr>(E))
      return ofCall(*Call, Depth);
    if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
      return either(of(Choice->getTrueExpr(), Depth),
                    of(Choice->getFalseExpr(), Depth));
    if (const auto *Unary = dyn_cast<UnaryOperator>(E))
      return Unary->getOpcode() == UO_Minus ? Bound(0) : std::nullopt;
    const auto *Binary = dyn_cast<BinaryOperator>(E);
    Bound Value = Binary ? ofOperator(*Binary, Depth) : std::nullopt;
    return Value ? std::clamp(*Value, -Limit, Limit) : Value;
  }

private:
  /// Keeps the arithmetic on bounds from overflowing.
  static constexpr int64_t Limit = 1 << 30;

  /// For one of two values. One that reaches the width decides alone.
  Bound either(Bound A, Bound B) const {
    Bound Larger = std::max(A, B);
    return (A && B) || Larger >= Width ? Larger : std::nullopt;
  }

  static Bound smaller(Bound A, Bound B) {
    return A && B ? std::min(A, B) : std::max(A, B);
  }

  Bound ofVariable(const VarDecl &Variable, unsigned Depth) const {
    if (nameOf(&Variable) == "warpSize" && !U.isUsers(Variable))
      return 32;
    if (Depth == 0)
      return std::nullopt;
    Bound Value = Variable.hasInit() && !isa<ParmVarDecl>(Variable)
                      ? of(Variable.getInit(), Depth - 1)
                      : std::nullopt;
    const auto *Owner =
        dyn_cast_if_present<FunctionDecl>(Variable.getParentFunctionOrMethod());
    if (!Owner || !Owner->getBody())
      return either(Value, std::nullopt);
    analysis::forEachChange(Owner->getBody(), [&](const VarDecl *Changed) {
      if (Changed == &Variable)
        Value = either(Value, std::nullopt);
    });
    analysis::forEach<BinaryOperator>(
        Owner->getBody(), [&](const BinaryOperator *Each) {
          if (Each->getOpcode() == BO_Assign &&
              analysis::variableOf(Each->getLHS()) == &Variable)
            Value = either(Value, of(Each->getRHS(), Depth / 2));
        });
    return Value;
  }

  Bound ofCall(const CallExpr &Call, unsigned Depth) const {
    StringRef Name = nameOf(U.libraryCallee(Call));
    if (is_contained({"__popc", "__clz", "__ffs"}, Name))
      return 32;
    if (is_contained({"__popcll", "__clzll", "__ffsll"}, Name))
      return 64;
    if (Name == "min" && Call.getNumArgs() == 2)
      return smaller(of(Call.getArg(0), Depth), of(Call.getArg(1), Depth));
    if (Name == "max" && Call.getNumArgs() == 2)
      return either(of(Call.getArg(0), Depth), of(Call.getArg(1), Depth));
    // A function of the user's that is just a formula, such as a lane's number.
    const FunctionDecl *Callee = Call.getDirectCallee();
    const auto *Body =
        Depth > 0 && Callee && U.isUsers(*Callee)
            ? dyn_cast_if_present<CompoundStmt>(Callee->getBody())
            : nullptr;
    const auto *Return = Body && Body->size() == 1
                             ? dyn_cast<ReturnStmt>(Body->body_front())
                             : nullptr;
    return Return && Return->getRetValue()
               ? of(Return->getRetValue(), Depth - 1)
               : std::nullopt;
  }

  Bound ofOperator(const BinaryOperator &Binary, unsigned Depth) const {
    Bound Left = of(Binary.getLHS(), Depth), Right = of(Binary.getRHS(), Depth);
    switch (Binary.getOpcode()) {
    case BO_And:
      return smaller(Left >= 0 ? Left : std::nullopt,
                     Right >= 0 ? Right : std::nullopt);
    case BO_Rem:
      return Right ? Bound(*Right - 1) : Right;
    case BO_Add:
      return Left && Right ? Bound(*Left + *Right) : std::nullopt;
    case BO_Sub:
      return Left && Right && constantOf(U, Binary.getRHS()) ? *Left - *Right
                                                             : Left;
    case BO_Mul:
      return Left && Right ? Bound(*Left * *Right) : std::nullopt;
    case BO_Shl:
      return Left && Right >= 0 && *Right < 32 ? Bound(*Left << *Right)
                                               : std::nullopt;
    default:
      return std::nullopt;
    }
  }

  const AstUnit &U;
  int64_t Width;
};

/// Whether \p Shift is that of "(1 << n) - 1", "-(1 << n)" or "~0 << n", the
/// masks that leave n bits on one side.
bool makesMask(const AstUnit &U, const BinaryOperator &Shift) {
  Expr::EvalResult Bits;
  if (!Shift.getLHS()->EvaluateAsInt(Bits, U.Context))
    return false;
  if (!Bits.Val.getInt().isOne())
    return Bits.Val.getInt().isAllOnes();
  const Stmt *Use = U.writtenParent(&Shift);
  if (const auto *Unary = dyn_cast_if_present<UnaryOperator>(Use))
    return Unary->getOpcode() == UO_Minus;
  const auto *Outer = dyn_cast_if_present<BinaryOperator>(Use);
  return Outer && Outer->getOpcode() == BO_Sub &&
         constantOf(U, Outer->getRHS()) == 1;
}

/// Whether \p Shift is the second of "x << n | x >> (32 - n)" or its mirror
/// image, a rotation, which comes out the same everywhere if x is unsigned.
bool rotates(const AstUnit &U, const BinaryOperator &Shift, int64_t Width) {
  const auto *Outer =
      dyn_cast_if_present<BinaryOperator>(U.writtenParent(&Shift));
  const auto *Rest =
      dyn_cast<BinaryOperator>(Shift.getRHS()->IgnoreParenImpCasts());
  if (!Outer || Outer->getOpcode() != BO_Or || !Rest ||
      Rest->getOpcode() != BO_Sub || constantOf(U, Rest->getLHS()) != Width ||
      !Shift.getType()->isUnsignedIntegerType())
    return false;
  auto AreSame = [](const Expr *A, const Expr *B) {
    return analysis::variableOf(A) &&
           analysis::variableOf(A) == analysis::variableOf(B);
  };
  return any_of(Outer->children(), [&](const Stmt *Child) {
    const auto *Other =
        dyn_cast<BinaryOperator>(cast<Expr>(Child)->IgnoreParenImpCasts());
    return Other && Other->isShiftOp() &&
           Other->getOpcode() != Shift.getOpcode() &&
           AreSame(Other->getLHS(), Shift.getLHS()) &&
           AreSame(Other->getRHS(), Rest->getRHS());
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
    std::optional<int64_t> Count = Largest(U, Width).of(Shift->getRHS());
    if (Count ? *Count >= Width && !rotates(U, *Shift, Width)
              : makesMask(U, *Shift))
      U.wrap(*Shift->getRHS(), "gpuport::shift_count(", ")");
  }
}

} // namespace gpuport

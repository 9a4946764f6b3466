#include "Analysis/Ranges.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace gpuport::analysis {
namespace {

using Wide = __int128;
constexpr int64_t Unbounded = Range::Unbounded;

/// Infinity has to survive the addition of any finite bound.
int64_t saturate(Wide Number) {
  if (Number > Unbounded / 2)
    return Unbounded;
  return Number < -Unbounded / 2 ? -Unbounded : int64_t(Number);
}

Range plus(Range A, Range B) {
  return {saturate(Wide(A.Low) + B.Low), saturate(Wide(A.High) + B.High)};
}

Range minus(Range A, Range B) { return plus(A, {-B.High, -B.Low}); }

Range intersect(Range A, Range B) {
  return {std::max(A.Low, B.Low), std::min(A.High, B.High)};
}

/// For an operation that is monotonic in each operand.
Range overCorners(Range A, Range B, function_ref<Wide(Wide, Wide)> Operation) {
  auto [Low, High] =
      std::minmax({Operation(A.Low, B.Low), Operation(A.Low, B.High),
                   Operation(A.High, B.Low), Operation(A.High, B.High)});
  return {saturate(Low), saturate(High)};
}

Range ofBits(Op Kind, Range A, Range B) {
  if (Kind == Op::BitAnd && (A.Low >= 0 || B.Low >= 0))
    return {0, std::min(A.Low >= 0 ? A.High : Unbounded,
                        B.Low >= 0 ? B.High : Unbounded)};
  if (A.Low < 0 || B.Low < 0)
    return {};
  return {0, saturate(Wide(NextPowerOf2(std::max(A.High, B.High))) - 1)};
}

Range ofBinary(Op Kind, Range A, Range B) {
  Range Shift = {std::clamp<int64_t>(B.Low, 0, 63),
                 std::clamp<int64_t>(B.High, 0, 63)};
  switch (Kind) {
  case Op::Add:
    return plus(A, B);
  case Op::Sub:
    return minus(A, B);
  case Op::Mul:
    return overCorners(A, B, std::multiplies<Wide>());
  case Op::Div:
    return B.Low > 0 ? overCorners(A, B, std::divides<Wide>()) : Range{};
  case Op::Rem:
    if (B.Low <= 0)
      return {};
    return intersect(
        {std::min<int64_t>(A.Low, 0), std::max<int64_t>(A.High, 0)},
        {1 - B.High, B.High - 1});
  case Op::Shl:
    return overCorners(A, Shift,
                       [](Wide X, Wide Y) { return X * (Wide(1) << Y); });
  case Op::Shr:
    return overCorners(A, Shift, [](Wide X, Wide Y) { return X >> Y; });
  case Op::BitAnd:
  case Op::BitOr:
  case Op::BitXor:
    return ofBits(Kind, A, B);
  case Op::Min:
  case Op::And:
    return {std::min(A.Low, B.Low), std::min(A.High, B.High)};
  case Op::Max:
  case Op::Or:
    return {std::max(A.Low, B.Low), std::max(A.High, B.High)};
  case Op::Less:
    return {A.High < B.Low, A.Low < B.High};
  case Op::Equal:
    return {A.Low == A.High && A == B, !intersect(A, B).empty()};
  case Op::RealLess:
    return {0, 1};
  default:
    return {};
  }
}

} // namespace

Ranges::Ranges(Term Condition) {
  // The second pass lets early comparisons profit from later ones.
  assume(Condition);
  assume(Condition);
}

Range Ranges::of(Term T) {
  if (T->Fixed)
    return {*T->Fixed, *T->Fixed};
  if (auto Found = Computed.find(T); Found != Computed.end())
    return Found->second;
  Range Result = compute(T);
  Range Narrowed = intersect(Result, Facts.lookup(T));
  if (Narrowed.empty())
    Impossible = true;
  else
    Result = Narrowed;
  return Computed[T] = Result;
}

Range Ranges::compute(Term T) {
  if (T->Kind == Op::Symbol)
    return T->Bounds;
  if (T->Kind == Op::Select)
    return ofSelect(T);
  if (T->Kind == Op::Not) {
    Range Operand = of(T->Operands[0]);
    return {Operand == Range{0, 0}, Operand.Low <= 0};
  }
  if (T->Kind == Op::Opaque || T->Operands.size() != 2)
    return {};
  Range Left = of(T->Operands[0]);
  return ofBinary(T->Kind, Left, of(T->Operands[1]));
}

Range Ranges::ofSelect(Term T) {
  Term Test = T->Operands[0];
  // A clamp compares the very value that it then picks.
  auto Arm = [&](Term Picked, bool Holds) {
    Range Result = of(Picked);
    if (Test->Kind != Op::Less)
      return Result;
    Term Smaller = Test->Operands[!Holds], Larger = Test->Operands[Holds];
    if (Picked == Smaller)
      Result.High = std::min(Result.High, of(Larger).High - Holds);
    if (Picked == Larger)
      Result.Low = std::max(Result.Low, of(Smaller).Low + Holds);
    return Result;
  };
  Range Taken = of(Test);
  if (Taken.Low == Taken.High)
    return of(T->Operands[Taken.Low ? 1 : 2]);
  Range Then = Arm(T->Operands[1], true), Else = Arm(T->Operands[2], false);
  return {std::min(Then.Low, Else.Low), std::max(Then.High, Else.High)};
}

void Ranges::restrict(Term T, Range Limit) {
  Range Before = of(T), After = intersect(Before, Limit);
  Impossible |= After.empty();
  if (Impossible || After == Before || !StepsLeft)
    return;
  --StepsLeft;
  Facts[T] = After;
  Computed.clear();
  if (T->Operands.size() != 2)
    return;
  Term A = T->Operands[0], B = T->Operands[1];
  if (T->Kind == Op::Add) {
    restrict(A, minus(After, of(B)));
    restrict(B, minus(After, of(A)));
  } else if (T->Kind == Op::Sub) {
    restrict(A, plus(After, of(B)));
    restrict(B, minus(of(A), After));
  } else if (T->Kind == Op::Mul) {
    if (A->Fixed)
      std::swap(A, B);
    if (B->Fixed > 0 && After.High < Unbounded && After.Low > -Unbounded)
      restrict(A, {divideCeilSigned(After.Low, *B->Fixed),
                   divideFloorSigned(After.High, *B->Fixed)});
  }
}

void Ranges::assumeLess(Term A, Term B, int64_t Gap) {
  restrict(A, {.High = saturate(Wide(of(B).High) - Gap)});
  restrict(B, {.Low = saturate(Wide(of(A).Low) + Gap)});
}

void Ranges::assume(Term Condition, bool Holds) {
  if (Impossible || !StepsLeft)
    return;
  --StepsLeft;
  ArrayRef<Term> Operands = Condition->Operands;
  if (Condition->Kind == Op::Not)
    return assume(Operands[0], !Holds);
  if (Condition->Kind == (Holds ? Op::And : Op::Or)) {
    assume(Operands[0], Holds);
    return assume(Operands[1], Holds);
  }
  if (Condition->Kind == Op::Less)
    return assumeLess(Operands[!Holds], Operands[Holds], Holds);
  if (Condition->Kind == Op::Equal && Holds) {
    assumeLess(Operands[0], Operands[1], 0);
    return assumeLess(Operands[1], Operands[0], 0);
  }
  if (Condition->Kind == Op::Equal && Operands[1]->Fixed) {
    int64_t Excluded = *Operands[1]->Fixed;
    Range Values = of(Operands[0]);
    return restrict(Operands[0], {Values.Low + (Values.Low == Excluded),
                                  Values.High - (Values.High == Excluded)});
  }
  restrict(Condition, {Holds, Holds});
}

std::optional<int64_t> slope(Term T, Term Symbol) {
  DenseMap<Term, std::optional<int64_t>> Done;
  auto Visit = [&](auto &Self, Term Part) -> std::optional<int64_t> {
    if (Part->Kind == Op::Symbol || !Part->dependsOn(Symbol->Sources))
      return Part == Symbol;
    if (auto Found = Done.find(Part); Found != Done.end())
      return Found->second;
    Term A = Part->Operands.front(), B = Part->Operands.back();
    std::optional<int64_t> Left = Self(Self, A), Right = Self(Self, B), Result;
    if (Left && Right) {
      if (Part->Kind == Op::Add || Part->Kind == Op::Sub)
        Result = apply(Part->Kind, *Left, *Right);
      else if ((Part->Kind == Op::Mul || Part->Kind == Op::Shl) && B->Fixed)
        Result = apply(Part->Kind, *Left, *B->Fixed);
      else if (Part->Kind == Op::Mul && A->Fixed)
        Result = apply(Op::Mul, *A->Fixed, *Right);
    }
    return Done[Part] = Result;
  };
  return Visit(Visit, T);
}

} // namespace gpuport::analysis

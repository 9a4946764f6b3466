#include "Analysis/Term.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>
#include <cmath>

using namespace llvm;

namespace gpuport::analysis {
namespace {

/// Deeper terms become unknown, which bounds every recursion over them.
constexpr unsigned MaxDepth = 160;

int64_t applyReal(Op Kind, int64_t A, int64_t B) {
  auto Bits = [](double Number) { return std::bit_cast<int64_t>(Number); };
  double X = std::bit_cast<double>(A), Y = std::bit_cast<double>(B);
  switch (Kind) {
  case Op::ToReal:
    return Bits(double(A));
  case Op::ToInteger:
    return std::abs(X) < double(Range::Unbounded) ? int64_t(X) : 0;
  case Op::RealAdd:
    return Bits(X + Y);
  case Op::RealSub:
    return Bits(X - Y);
  case Op::RealMul:
    return Bits(X * Y);
  case Op::RealDiv:
    return Bits(X / Y);
  case Op::RealLess:
    return X < Y;
  case Op::Floor:
    return Bits(std::floor(X));
  case Op::Ceil:
    return Bits(std::ceil(X));
  case Op::Pow:
    return Bits(std::pow(X, Y));
  case Op::Log2:
    return Bits(std::log2(X));
  default:
    llvm_unreachable("not an operation");
  }
}

bool opposite(Term A, Term B) {
  return (A->Kind == Op::Not && A->Operands[0] == B) ||
         (B->Kind == Op::Not && B->Operands[0] == A);
}

} // namespace

int64_t apply(Op Kind, int64_t A, int64_t B, int64_t C) {
  switch (Kind) {
  case Op::Add:
    return uint64_t(A) + uint64_t(B);
  case Op::Sub:
    return uint64_t(A) - uint64_t(B);
  case Op::Mul:
    return uint64_t(A) * uint64_t(B);
  case Op::Div:
    return B == 0 ? 0 : B == -1 ? -uint64_t(A) : A / B;
  case Op::Rem:
    return B == 0 || B == -1 ? 0 : A % B;
  case Op::Shl:
    return uint64_t(A) << std::clamp<int64_t>(B, 0, 63);
  case Op::Shr:
    return A >> std::clamp<int64_t>(B, 0, 63);
  case Op::BitAnd:
    return A & B;
  case Op::BitOr:
    return A | B;
  case Op::BitXor:
    return A ^ B;
  case Op::Min:
    return std::min(A, B);
  case Op::Max:
    return std::max(A, B);
  case Op::Less:
    return A < B;
  case Op::Equal:
    return A == B;
  case Op::And:
    return A && B;
  case Op::Or:
    return A || B;
  case Op::Not:
    return !A;
  case Op::Select:
    return A ? B : C;
  default:
    return applyReal(Kind, A, B);
  }
}

Term TermPool::intern(Op Kind, int64_t Tag, ArrayRef<Term> Operands,
                      unsigned Sources) {
  std::array<Term, 3> Key = {};
  copy(Operands, Key.begin());
  Term &Slot = Known[{unsigned(Kind), Tag, Key[0], Key[1], Key[2]}];
  if (Slot)
    return Slot;

  Node New{Kind, Tag, SmallVector<Term, 3>(Operands), Sources};
  std::array<int64_t, 3> Values = {};
  bool IsFixed = Kind != Op::Opaque;
  for (auto [Index, Operand] : enumerate(Operands)) {
    New.Sources |= Operand->Sources;
    New.Depth = std::max(New.Depth, Operand->Depth + 1);
    IsFixed &= Operand->Fixed.has_value();
    Values[Index] = Operand->Fixed.value_or(0);
  }
  if (New.Depth > MaxDepth)
    return Slot = symbol(Unknown);
  if (IsFixed)
    New.Fixed =
        New.isLiteral() ? Tag : apply(Kind, Values[0], Values[1], Values[2]);
  return Slot = &Nodes.emplace_back(std::move(New));
}

Term TermPool::literal(int64_t Number) {
  return intern(Op::Literal, Number, {}, 0);
}

Term TermPool::real(double Number) {
  return literal(std::bit_cast<int64_t>(Number));
}

Term TermPool::symbol(unsigned Sources, Range Bounds, std::string Name) {
  Node New{.Kind = Op::Symbol,
           .Tag = int64_t(Nodes.size()),
           .Sources = Sources,
           .Bounds = Bounds,
           .Name = std::move(Name)};
  // An id stays an id even in a launch that gives it a single value.
  if (Bounds.Low == Bounds.High && !New.dependsOn(AnyThread | AnyBlock))
    New.Fixed = Bounds.Low;
  return &Nodes.emplace_back(std::move(New));
}

Term TermPool::opaque(unsigned Sources, int64_t Tag, ArrayRef<Term> Operands) {
  return intern(Op::Opaque, Tag, Operands, Sources);
}

Term TermPool::unknown(ArrayRef<Term> Operands) {
  if (Operands.empty())
    return symbol(Unknown);
  return opaque(Unknown, -int64_t(Nodes.size()), Operands.take_front(3));
}

Term TermPool::simplify(Op Kind, ArrayRef<Term> Operands) {
  Term A = Operands.front(), B = Operands.back();
  switch (Kind) {
  case Op::Add:
    return A->is(0) ? B : B->is(0) ? A : nullptr;
  case Op::Sub:
    return A == B ? literal(0) : B->is(0) ? A : nullptr;
  case Op::Mul:
    return A->is(1) || B->is(0) ? B : B->is(1) || A->is(0) ? A : nullptr;
  case Op::Div:
    return B->is(1) ? A : nullptr;
  case Op::Equal:
    return A == B ? literal(1) : nullptr;
  case Op::And:
  case Op::Or: {
    bool Decisive = Kind == Op::Or;
    if (A->is(Decisive) || B->is(Decisive) || opposite(A, B))
      return literal(Decisive);
    return A->isLiteral() ? B : B->isLiteral() || A == B ? A : nullptr;
  }
  case Op::Not:
    return A->Kind == Op::Not ? A->Operands[0] : nullptr;
  case Op::Select:
    if (A->isLiteral() || Operands[1] == B)
      return A->is(0) ? B : Operands[1];
    if (A->Kind == Op::Not)
      return make(Op::Select, {A->Operands[0], B, Operands[1]});
    return nullptr;
  default:
    return nullptr;
  }
}

Term TermPool::make(Op Kind, ArrayRef<Term> Operands) {
  if (Term Simpler = simplify(Kind, Operands))
    return Simpler;
  if (all_of(Operands, std::mem_fn(&Node::isLiteral)))
    return literal(apply(Kind, Operands.front()->Tag, Operands.back()->Tag));
  return intern(Kind, 0, Operands, 0);
}

Term TermPool::truth(Term A) {
  if (is_contained(
          {Op::Less, Op::Equal, Op::And, Op::Or, Op::Not, Op::RealLess},
          A->Kind))
    return A;
  // A flag that was set in a branch is as good as the branch's condition.
  if (A->Kind == Op::Select &&
      (A->Operands[1]->isLiteral() || A->Operands[2]->isLiteral()))
    return either(both(A->Operands[0], truth(A->Operands[1])),
                  both(negate(A->Operands[0]), truth(A->Operands[2])));
  return negate(make(Op::Equal, A, literal(0)));
}

Term TermPool::substitute(Term Root, function_ref<Term(Term)> Replace) {
  DenseMap<Term, Term> Done;
  auto Visit = [&](auto &Self, Term T) -> Term {
    if (T->isLiteral())
      return T;
    if (Term Result = Done.lookup(T))
      return Result;
    SmallVector<Term, 3> Operands;
    for (Term Operand : T->Operands)
      Operands.push_back(Self(Self, Operand));
    Term Result = T->Kind == Op::Symbol   ? Replace(T)
                  : T->Kind == Op::Opaque ? opaque(T->Sources, T->Tag, Operands)
                                          : make(T->Kind, Operands);
    return Done[T] = Result;
  };
  return Visit(Visit, Root);
}

Term TermPool::withoutData(Term Condition, bool Default,
                           function_ref<bool(Term)> Keep) {
  std::array<DenseMap<Term, Term>, 2> Done;
  auto Visit = [&](auto &Self, Term T, bool Answer) -> Term {
    if (!T->dependsOn(AnyData))
      return T;
    if (Term Result = Done[Answer].lookup(T))
      return Result;
    Term Result;
    if (T->Kind == Op::Not) {
      Result = negate(Self(Self, T->Operands[0], !Answer));
    } else if (T->Kind == Op::And || T->Kind == Op::Or) {
      Term Left = Self(Self, T->Operands[0], Answer);
      Result = make(T->Kind, Left, Self(Self, T->Operands[1], Answer));
    } else {
      Result = Keep && Keep(T) ? T : literal(Answer);
    }
    return Done[Answer][T] = Result;
  };
  return Visit(Visit, Condition, Default);
}

Term TermPool::possibly(Term Condition) {
  return withoutData(Condition, true, nullptr);
}

Term TermPool::certainly(Term Condition, function_ref<bool(Term)> Keep) {
  return withoutData(Condition, false, Keep);
}

SmallVector<Term> conjuncts(Term Condition) {
  SmallVector<Term> Result;
  TermSet Parts;
  Parts.insert(Condition);
  for (size_t I = 0; I < Parts.size(); ++I) {
    if (Parts[I]->Kind == Op::And)
      Parts.insert_range(Parts[I]->Operands);
    else
      Result.push_back(Parts[I]);
  }
  return Result;
}

bool exclusive(Term A, Term B) {
  auto Denies = [](Term One, Term Other) {
    SmallVector<Term> Holding = conjuncts(Other);
    return any_of(conjuncts(One), [&](Term Part) {
      return Part->Kind == Op::Not &&
             all_of(conjuncts(Part->Operands[0]),
                    [&](Term Denied) { return is_contained(Holding, Denied); });
    });
  };
  return Denies(A, B) || Denies(B, A);
}

TermSet subterms(Term Root, unsigned Sources) {
  TermSet Result;
  Result.insert(Root);
  for (size_t I = 0; I < Result.size(); ++I)
    for (Term Operand : Result[I]->Operands)
      if (Operand->dependsOn(Sources))
        Result.insert(Operand);
  return Result;
}

TermSet symbolsOf(Term Root, unsigned Sources) {
  TermSet Result;
  for (Term T : subterms(Root, Sources))
    if (T->Kind == Op::Symbol && T->dependsOn(Sources))
      Result.insert(T);
  return Result;
}

} // namespace gpuport::analysis

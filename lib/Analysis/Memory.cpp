#include "Analysis/Memory.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace gpuport::analysis {

/// The tests along a path, first to last.
static SmallVector<Term> stepsOf(Term Path) {
  SmallVector<Term> Steps;
  for (; Path->Kind == Op::And; Path = Path->Operands[0])
    Steps.push_back(Path->Operands[1]);
  Steps.push_back(Path);
  std::ranges::reverse(Steps);
  return Steps;
}

static Term pathOf(TermPool &Terms, ArrayRef<Term> Steps) {
  Term Path = Terms.literal(1);
  for (Term Step : Steps)
    Path = Terms.both(Path, Step);
  return Path;
}

void State::forget(const Buffer &Changed) {
  for (auto &Cell : make_early_inc_range(Cells))
    if (Cell.first.first == Changed.Id)
      Cells.erase(Cell.first);
}

void State::forgetChangesSince(const State &Before) {
  for (auto &Cell : make_early_inc_range(Cells))
    if (Before.Cells.lookup(Cell.first) != Cell.second)
      Cells.erase(Cell.first);
}

std::optional<Value> choose(TermPool &Terms, Term Condition, Value Then,
                            Value Else) {
  if (Then.Base == Else.Base)
    return Value{Terms.make(Op::Select, {Condition, Then.Number, Else.Number}),
                 Then.Base, std::max(Then.Unit, Else.Unit)};
  // A program that goes on to use the pointer took the path that set it.
  if (!Then.Base && Then.Number->is(0))
    return Else;
  if (!Else.Base && Else.Number->is(0))
    return Then;
  return std::nullopt;
}

State join(TermPool &Terms, State A, State B) {
  if (A.unreachable() || B.unreachable())
    return A.unreachable() ? std::move(B) : std::move(A);

  SmallVector<Term> StepsA = stepsOf(A.Path), StepsB = stepsOf(B.Path);
  size_t Common = std::ranges::mismatch(StepsA, StepsB).in1 - StepsA.begin();
  Term OnlyA = pathOf(Terms, ArrayRef(StepsA).drop_front(Common));
  Term OnlyB = pathOf(Terms, ArrayRef(StepsB).drop_front(Common));
  A.Path = Terms.both(pathOf(Terms, ArrayRef(StepsA).take_front(Common)),
                      Terms.either(OnlyA, OnlyB));

  // A cell of one path alone was uninitialised or never read on the other.
  auto HoldsForBoth = [](Value V) {
    return V.Base || V.Number->Kind == Op::Symbol;
  };
  for (auto &[Key, Own] : make_early_inc_range(A.Cells)) {
    auto Other = B.Cells.find(Key);
    if (Other == B.Cells.end()) {
      if (!HoldsForBoth(Own))
        A.Cells.erase(Key);
      continue;
    }
    // A cell that was erased would let a third path's pointer stand for all.
    if (Own != Other->second) {
      std::optional<Value> Joined = choose(Terms, OnlyA, Own, Other->second);
      Own = Joined ? *Joined : Value{Terms.symbol(Unknown)};
    }
    B.Cells.erase(Other);
  }
  for (auto &[Key, Other] : B.Cells)
    if (HoldsForBoth(Other))
      A.Cells[Key] = Other;
  return A;
}

} // namespace gpuport::analysis

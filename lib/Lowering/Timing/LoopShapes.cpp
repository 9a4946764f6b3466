#include "Lowering/Timing/LoopShapes.h"

#include "Lowering/Common/Neutral.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gpuport {
namespace {

constexpr unsigned DeepestExpression = 24;

/// Whether \p V is a linear function of values for which \p IsTerm holds.
bool isLinear(const Value *V, const Loop &L,
              function_ref<bool(const Value *)> IsTerm, unsigned Depth = 0) {
  if (L.isLoopInvariant(V) || IsTerm(V))
    return true;
  const auto &I = *cast<Instruction>(V);
  auto IsInvariant = [&](const Value *Part) { return L.isLoopInvariant(Part); };
  bool Keeps =
      isa<GetElementPtrInst, TruncInst, ZExtInst, SExtInst, FreezeInst>(I) ||
      match(V, m_AddLike(m_Value(), m_Value())) ||
      I.getOpcode() == Instruction::Sub ||
      (I.getOpcode() == Instruction::Mul &&
       any_of(I.operand_values(), IsInvariant)) ||
      (I.getOpcode() == Instruction::Shl && IsInvariant(I.getOperand(1)));
  return Keeps && Depth < DeepestExpression &&
         all_of(
             I.operand_values(),
             [&](const Value *Part) {
               return isLinear(Part, L, IsTerm, Depth + 1);
             });
}

/// Whether \p V is \p Variable plus something invariant.
bool isOffsetFrom(const Value *V, const PHINode &Variable, const Loop &L) {
  while (V != &Variable) {
    const auto *I = dyn_cast<Instruction>(V);
    bool Subtracts = I && I->getOpcode() == Instruction::Sub;
    if (!I || !(isa<GetElementPtrInst, TruncInst, ZExtInst, SExtInst>(I) ||
                Subtracts || match(I, m_AddLike(m_Value(), m_Value()))))
      return false;
    auto Varying = to_vector(
        make_filter_range(I->operand_values(), [&](const Value *Part) {
          return !L.isLoopInvariant(Part);
        }));
    if (Varying.size() != 1 || (Subtracts && Varying[0] != I->getOperand(0)))
      return false;
    V = Varying[0];
  }
  return true;
}

bool readsOtherThreads(const Value *Condition, const Loop &L) {
  SmallVector<const Value *> Pending = {Condition};
  SmallPtrSet<const Value *, 16> Seen;
  while (!Pending.empty()) {
    const auto *I = dyn_cast<Instruction>(Pending.pop_back_val());
    if (!I || !L.contains(I) || !Seen.insert(I).second)
      continue;
    if (isa<AtomicCmpXchgInst>(I) ||
        (isa<LoadInst>(I) && (I->isVolatile() || I->isAtomic())))
      return true;
    // An addition draws the next piece of work, and does not wait.
    if (const auto *Update = dyn_cast<AtomicRMWInst>(I))
      return Update->getOperation() != AtomicRMWInst::Add ||
             match(Update->getValOperand(), m_Zero());
    append_range(Pending, I->operand_values());
  }
  return false;
}

void addCondition(const Value *Condition, const Loop &L, LoopShape &Shape) {
  const Value *Left = nullptr, *Right = nullptr;
  if (match(Condition, m_LogicalOp(m_Value(Left), m_Value(Right)))) {
    addCondition(Left, L, Shape);
    return addCondition(Right, L, Shape);
  }
  if (L.isLoopInvariant(Condition))
    return;
  auto IsSteady = [&](const Value *V) {
    return isLinear(V, L, [&](const Value *Term) {
      return Shape.Steady.contains(Term) ||
             callsRuntime(*cast<Instruction>(Term), "clock");
    });
  };
  const auto *Comparison = dyn_cast<ICmpInst>(Condition);
  if (Comparison && all_of(Comparison->operand_values(), IsSteady)) {
    Shape.Bounds.push_back(Comparison);
    return;
  }
  Shape.IsCounted = false;
  Shape.Waits |= readsOtherThreads(Condition, L);
}

void appendBlocks(ArrayRef<BasicBlock *> All, const Loop *Within,
                  const LoopInfo &Loops, std::vector<BasicBlock *> &Order) {
  for (BasicBlock *Block : All) {
    const Loop *L = Loops.getLoopFor(Block);
    if (L == Within)
      Order.push_back(Block);
    else if (L && L->getHeader() == Block && L->getParentLoop() == Within)
      appendBlocks(All, L, Loops, Order);
  }
}

} // namespace

LoopShape shapeOf(const Loop &L) {
  LoopShape Shape;
  if (const BasicBlock *Latch = L.getLoopLatch())
    for (const PHINode &Variable : L.getHeader()->phis())
      if (Variable.getType()->isIntOrPtrTy() &&
          isOffsetFrom(Variable.getIncomingValueForBlock(Latch), Variable, L))
        Shape.Steady.insert(&Variable);
  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  for (const BasicBlock *Block : Exiting)
    if (const auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
        Branch && none_of(successors(Block), [](const BasicBlock *Next) {
          return isa<UnreachableInst>(Next->getTerminator());
        }))
      addCondition(Branch->getCondition(), L, Shape);
  return Shape;
}

std::vector<BasicBlock *> orderBlocks(Function &F, const LoopInfo &Loops) {
  std::vector<BasicBlock *> Order;
  appendBlocks(to_vector(ReversePostOrderTraversal<Function *>(&F)), nullptr,
               Loops, Order);
  return Order;
}

} // namespace gpuport

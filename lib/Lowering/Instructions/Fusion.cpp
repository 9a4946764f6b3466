// Which multiplies and adds become one instruction, with one rounding.

#include "Lowering/Instructions/Arithmetic.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gpuport {
namespace {

bool isFusibleSum(const Value *X) {
  const auto *I = dyn_cast<Instruction>(X);
  return I &&
         (I->getOpcode() == Instruction::FAdd ||
          I->getOpcode() == Instruction::FSub) &&
         I->hasAllowContract();
}

/// The product that operand \p N of \p Sum is, or is the negation of.
Instruction *productIn(const Instruction &Sum, unsigned N) {
  Value *Term = Sum.getOperand(N);
  match(Term, m_FNeg(m_Value(Term)));
  auto *Product = dyn_cast<Instruction>(Term);
  return Product && Product->getOpcode() == Instruction::FMul &&
                 Product->hasAllowContract()
             ? Product
             : nullptr;
}

bool isOnlyAdded(const Value *X) {
  return all_of(X->users(), [](const User *U) {
    return isa<UnaryOperator>(U)
               ? isOnlyAdded(U)
               : isFusibleSum(U) && U->getOperand(0) != U->getOperand(1);
  });
}

/// nvcc and ptxas fuse the first product that then need not be computed at all,
/// however far away it is.
std::optional<unsigned> nvidiasChoice(const Instruction &Sum) {
  for (unsigned N : {0, 1})
    if (Instruction *Product = productIn(Sum, N);
        Product && isOnlyAdded(Product))
      return N;
  return std::nullopt;
}

/// AMD's compiler fuses any product of the same block, into which it first
/// sinks those with one use. Of two it takes the one with fewer uses.
std::optional<unsigned> amdsChoice(const Instruction &Sum,
                                   const LoopInfo &Loops) {
  std::optional<unsigned> Choice;
  for (unsigned N : {0, 1}) {
    Instruction *Product = productIn(Sum, N);
    if (!Product)
      continue;
    const BasicBlock *From = Product->getParent(), *To = Sum.getParent();
    bool Sinks =
        Product->hasOneUse() && Loops.getLoopFor(From) == Loops.getLoopFor(To);
    if ((From == To || Sinks) &&
        (!Choice || Product->getNumUses() < productIn(Sum, 0)->getNumUses()))
      Choice = N;
  }
  return Choice;
}

Value *fuse(Instruction &Sum, unsigned N) {
  IRBuilder<> B(&Sum);
  Instruction *Product = productIn(Sum, N);
  bool Subtracts = Sum.getOpcode() == Instruction::FSub;
  Value *Factor = Product->getOperand(0), *Addend = Sum.getOperand(1 - N);
  if ((Product != Sum.getOperand(N)) != (Subtracts && N == 1))
    Factor = B.CreateFNeg(Factor);
  if (Subtracts && N == 0)
    Addend = B.CreateFNeg(Addend);
  return B.CreateFMA(Factor, Product->getOperand(1), Addend);
}

} // namespace

void fuseMultiplyAdds(Function &F, const Target &Gpu) {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  SmallVector<WeakTrackingVH> Replaced;
  for (Instruction &Sum : instructions(F))
    if (isFusibleSum(&Sum))
      if (auto N = Gpu.Lang == Language::Cuda ? nvidiasChoice(Sum)
                                              : amdsChoice(Sum, Loops)) {
        Sum.replaceAllUsesWith(fuse(Sum, *N));
        Replaced.emplace_back(&Sum);
      }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced);
}

} // namespace gpuport

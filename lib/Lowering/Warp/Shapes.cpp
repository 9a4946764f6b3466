#include "Lowering/Warp/Shapes.h"

#include "Lowering/Prepare/Retarget.h"
#include "Lowering/Warp/LaneCode.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"

using namespace llvm;

namespace gpuport {
namespace {

constexpr Shape Varying = {Shape::Varying};

/// Larger strides are those of hashes, which wrap.
constexpr int64_t LargestStride = 1 << 20;

Shape linear(int64_t Stride, bool IsSure) {
  if (Stride < 0 || Stride > LargestStride)
    return Varying;
  return {IsSure ? Shape::Linear : Shape::LikelyLinear, uint32_t(Stride)};
}

Shape join(Shape A, Shape B) {
  if (!A.hasBase() || !B.hasBase() || A.Stride != B.Stride)
    return Varying;
  return {std::max(A.Kind, B.Kind), A.Stride};
}

bool canBeLinear(const Type *T) {
  return T->isPointerTy() || T->isIntegerTy(32) || T->isIntegerTy(64);
}

} // namespace

std::optional<Division> divisionOf(const Instruction &I) {
  if (I.isIntDivRem())
    return Division{I.getOpcode() == Instruction::URem ||
                        I.getOpcode() == Instruction::SRem,
                    0};
  const auto *By =
      isa<BinaryOperator>(I) ? dyn_cast<ConstantInt>(I.getOperand(1)) : nullptr;
  if (!By)
    return std::nullopt;
  constexpr unsigned MostBits = 30;
  const APInt &Number = By->getValue();
  if (I.getOpcode() == Instruction::And && Number.isMask() &&
      Number.getActiveBits() <= MostBits)
    return Division{true, Number.getZExtValue() + 1};
  if (I.isShift() && I.getOpcode() != Instruction::Shl && Number.ule(MostBits))
    return Division{false, uint64_t{1} << Number.getZExtValue()};
  return std::nullopt;
}

bool widensIndex(const Instruction &I) {
  return isa<SExtInst, ZExtInst>(I) &&
         all_of(I.users(), IsaPred<GetElementPtrInst>);
}

Shapes::Shapes(Function &F, Schedule &Blocks, GangLayout Layout)
    : Blocks(Blocks), Layout(Layout) {
  if (!F.hasFnAttribute(KernelAttribute))
    for (Argument &Parameter : F.args())
      Known[&Parameter] = Varying;
  for (bool Changed = true; std::exchange(Changed, false);)
    for (BasicBlock *Block : Blocks.order()) {
      for (Instruction &I : *Block) {
        Shape New = infer(I);
        auto [Old, IsFirst] = Known.try_emplace(&I, New);
        New = join(Old->second, New);
        Changed |= IsFirst || New != Old->second;
        Old->second = New;
      }
      if (!(*this)[Block->getTerminator()].isUniform() &&
          Block->getTerminator()->getNumSuccessors() > 1)
        Changed |= Blocks.noteDivergent(Block);
    }
}

Shape Shapes::inferCall(const CallInst &Call) const {
  if (std::optional<Coordinate> Which = coordinateOf(Call)) {
    if (*Which > Coordinate::Rank)
      return {};
    if (Which == Coordinate::Rank || Which == Coordinate::ThreadX)
      return linear(1, Which == Coordinate::Rank || !Layout.SpansRows);
    return Layout.SpansRows ? linear(0, false) : Shape{};
  }
  if (callsRuntime(Call, lane::Number))
    return linear(1, true);
  if (effectOf(Call) == Effect::Barrier)
    return {};
  if (std::optional<abi::Collective> Which = collectiveOf(Call))
    return Which == abi::Collective::ConvergedBallot ||
                   (Which == abi::Collective::Ballot &&
                    (*this)[Call.getArgOperand(0)].isUniform())
               ? Shape{}
               : Varying;
  bool IsUniform = Call.getCalledFunction()->isDeclaration() &&
                   !callsRuntime(Call, lane::Atomic) &&
                   all_of(Call.args(), [&](const Value *Argument) {
                     return (*this)[Argument].isUniform();
                   });
  return IsUniform ? Shape{} : Varying;
}

Shape Shapes::inferPhi(const PHINode &Phi) const {
  if (Blocks[Phi.getParent()].IsJoin)
    return Varying;
  std::optional<Shape> All;
  for (const Value *Incoming : Phi.incoming_values())
    if (!isa<Instruction>(Incoming) || Known.contains(Incoming))
      All = All ? join(*All, (*this)[Incoming]) : (*this)[Incoming];
  return All.value_or(Shape{});
}

/// Some operand of \p I is not uniform.
Shape Shapes::inferArithmetic(const Instruction &I) const {
  auto Of = [&](unsigned Index) { return (*this)[I.getOperand(Index)]; };
  // A uniform choice is a guard against a rare case, where its sides differ.
  if (isa<SelectInst>(I)) {
    if (!Of(0).isUniform() || !Of(2).hasBase())
      return Varying;
    Shape Both = join(Of(1), Of(2));
    return Both.hasBase() || Of(2).isUniform() ? Both
                                               : linear(Of(2).Stride, false);
  }
  bool IsSure = true, IsFlat = true;
  for (unsigned Index = 0; Index < I.getNumOperands(); ++Index) {
    if (!Of(Index).hasBase())
      return Varying;
    IsSure &= !Of(Index).needsLanes();
    IsFlat &= Of(Index).Stride == 0;
  }
  int64_t Stride = Of(0).Stride;

  if (const auto *Index = dyn_cast<GetElementPtrInst>(&I)) {
    for (auto Step = gep_type_begin(Index); Step != gep_type_end(Index); ++Step)
      if (uint32_t Own = (*this)[Step.getOperand()].Stride) {
        if (!Step.getOperand()->getType()->isIntegerTy(64))
          return Varying;
        Stride +=
            Own *
            Step.getSequentialElementStride(I.getDataLayout()).getFixedValue();
      }
    return linear(Stride, IsSure);
  }
  if (isa<SExtInst, ZExtInst>(I))
    return linear(Stride, IsSure && (IsFlat || widensIndex(I)));
  if (isa<CastInst, FreezeInst>(I))
    return isa<IntToPtrInst>(I) && !I.getOperand(0)->getType()->isIntegerTy(64)
               ? Varying
               : linear(Stride, IsSure);
  if (!isa<BinaryOperator>(I) || (I.isIntDivRem() && !Of(1).isUniform()))
    return Varying;
  if (IsFlat)
    return linear(0, IsSure);

  const auto *Left = dyn_cast<ConstantInt>(I.getOperand(0));
  const auto *Right = dyn_cast<ConstantInt>(I.getOperand(1));
  if (std::optional<Division> Divides = divisionOf(I)) {
    uint64_t Divisor = Divides->Power ? Divides->Power
                       : Right        ? Right->getZExtValue()
                                      : UINT64_MAX;
    return Divisor <= uint64_t(Stride) * (Layout.Width - 1)
               ? Varying
               : linear(Divides->IsRemainder ? Stride : 0, false);
  }
  switch (I.getOpcode()) {
  case Instruction::Add:
    return linear(Stride + Of(1).Stride, IsSure);
  case Instruction::Sub:
    return linear(Stride - Of(1).Stride, IsSure);
  case Instruction::Mul:
    if (const ConstantInt *Factor = Left ? Left : Right;
        Factor && Factor->getValue().ule(LargestStride))
      return linear((Stride + Of(1).Stride) * Factor->getSExtValue(), IsSure);
    return Varying;
  case Instruction::Shl:
    return Right && Right->getValue().ult(32)
               ? linear(Stride << Right->getZExtValue(), IsSure)
               : Varying;
  default:
    return Varying;
  }
}

Shape Shapes::infer(const Instruction &I) const {
  if (const auto *Call = dyn_cast<CallInst>(&I))
    return inferCall(*Call);
  if (const auto *Phi = dyn_cast<PHINode>(&I))
    return inferPhi(*Phi);
  if (all_of(I.operand_values(), [&](const Value *Operand) {
        return (*this)[Operand].isUniform();
      }))
    return {};
  return canBeLinear(I.getType()) && !isa<LoadInst>(I) ? inferArithmetic(I)
                                                       : Varying;
}

} // namespace gpuport

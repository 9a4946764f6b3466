#include "Lowering/Proof/Steps.h"

#include "Lowering/Common/Leaves.h"
#include "Runtime/Proof/Shadow.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace gpuport {

using namespace proof;

std::optional<Sort> sortOf(Type *T) {
  const std::pair<bool, Sort> Sorts[] = {
      {T->isIntegerTy(1), Sort::Bool},
      {T->isIntegerTy(8), Sort::Int8},
      {T->isIntegerTy(16), Sort::Int16},
      {T->isIntegerTy(32), Sort::Int32},
      {T->isIntegerTy(64) || T->isPointerTy(), Sort::Int64},
      {T->isHalfTy(), Sort::Half},
      {T->isBFloatTy(), Sort::BFloat},
      {T->isFloatTy(), Sort::Float},
      {T->isDoubleTy(), Sort::Double}};
  for (auto [Fits, Found] : Sorts)
    if (Fits)
      return Found;
  return std::nullopt;
}

uint64_t hashOf(Type *T, const DataLayout &Layout) {
  uint64_t Hash = 0;
  for (auto [Part, Offset] : leavesOf(T, Layout))
    Hash = mix(Hash, Part->getTypeID(), Part->getScalarSizeInBits(), Offset);
  return Hash;
}

uint64_t operationOf(const Instruction &I) {
  uint64_t Detail = 0;
  if (const auto *Comparison = dyn_cast<CmpInst>(&I))
    Detail = Comparison->getPredicate();
  else if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    Detail = Update->getOperation();
  else if (const auto *Builtin = dyn_cast<IntrinsicInst>(&I))
    Detail = Builtin->getIntrinsicID();
  else if (const auto *Call = dyn_cast<CallBase>(&I))
    Detail = xxh3_64bits(Call->getCalledOperand()->getName());
  return mix(I.getOpcode(), Detail);
}

static StepMeaning meaningOf(CmpInst::Predicate Holds) {
  using enum CmpInst::Predicate;
  if (CmpInst::isFPPredicate(Holds))
    Holds = FCmpInst::getOrderedPredicate(Holds);
  if (is_contained({ICMP_EQ, FCMP_OEQ}, Holds))
    return {Meaning::Equal, Commutes};
  if (is_contained({ICMP_NE, FCMP_ONE}, Holds))
    return {Meaning::Equal, Commutes | IsInverted};
  if (is_contained({FCMP_FALSE, FCMP_ORD}, Holds))
    return {};
  bool MayBeEqual = CmpInst::isNonStrictPredicate(Holds);
  bool IsGreater =
      is_contained({ICMP_SGT, ICMP_UGT, FCMP_OGT},
                   MayBeEqual ? CmpInst::getStrictPredicate(Holds) : Holds);
  return {Meaning::Less, uint8_t((CmpInst::isUnsigned(Holds) ? IsUnsigned : 0) |
                                 (MayBeEqual ? IsInverted : 0) |
                                 (IsGreater != MayBeEqual ? IsSwapped : 0))};
}

static StepMeaning meaningOf(AtomicRMWInst::BinOp Operation) {
  switch (Operation) {
  case AtomicRMWInst::Add:
  case AtomicRMWInst::FAdd:
    return {Meaning::Add, Commutes};
  case AtomicRMWInst::Sub:
  case AtomicRMWInst::FSub:
    return {Meaning::Subtract};
  case AtomicRMWInst::Max:
  case AtomicRMWInst::FMax:
    return {Meaning::Greatest};
  case AtomicRMWInst::Min:
  case AtomicRMWInst::FMin:
    return {Meaning::Least};
  case AtomicRMWInst::UMax:
    return {Meaning::Greatest, IsUnsigned};
  case AtomicRMWInst::UMin:
    return {Meaning::Least, IsUnsigned};
  case AtomicRMWInst::And:
    return {Meaning::And};
  case AtomicRMWInst::Or:
    return {Meaning::Or};
  case AtomicRMWInst::Xor:
    return {Meaning::Xor};
  default:
    return {};
  }
}

static StepMeaning meaningOf(const IntrinsicInst &Call) {
  switch (Call.getIntrinsicID()) {
  case Intrinsic::smax:
  case Intrinsic::maxnum:
  case Intrinsic::maximum:
  case Intrinsic::maximumnum:
    return {Meaning::Greatest, Commutes};
  case Intrinsic::smin:
  case Intrinsic::minnum:
  case Intrinsic::minimum:
  case Intrinsic::minimumnum:
    return {Meaning::Least, Commutes};
  case Intrinsic::umax:
    return {Meaning::Greatest, Commutes | IsUnsigned};
  case Intrinsic::umin:
    return {Meaning::Least, Commutes | IsUnsigned};
  case Intrinsic::fabs:
    return {Meaning::Absolute};
  default:
    return {};
  }
}

static StepMeaning meaningOfOpcode(const Instruction &I) {
  switch (I.getOpcode()) {
  case Instruction::Add:
  case Instruction::FAdd:
    return {Meaning::Add, Commutes};
  case Instruction::Sub:
  case Instruction::FSub:
    return {Meaning::Subtract};
  case Instruction::Mul:
  case Instruction::FMul:
    return {Meaning::Multiply, Commutes};
  case Instruction::FDiv:
    return {Meaning::Divide};
  case Instruction::FNeg:
    return {Meaning::Negate};
  case Instruction::Shl:
    return {Meaning::ShiftLeft};
  case Instruction::And:
    return {Meaning::And, Commutes};
  case Instruction::Or:
    return {Meaning::Or, Commutes};
  case Instruction::Xor:
    return {Meaning::Xor, Commutes};
  default:
    return {};
  }
}

StepMeaning meaningOf(const Instruction &I) {
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return meaningOf(Update->getOperation());
  // A Bool stands for 0 or 1, so it must not wrap round or have a sign.
  if (I.getNumOperands() && I.getOperand(0)->getType()->isIntOrIntVectorTy(1)) {
    if (isa<ZExtInst, UIToFPInst>(I))
      return {Meaning::Count};
    return I.isBitwiseLogicOp() ? meaningOfOpcode(I) : StepMeaning();
  }
  if (const auto *Comparison = dyn_cast<CmpInst>(&I))
    return meaningOf(Comparison->getPredicate());
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return meaningOf(*Call);
  return meaningOfOpcode(I);
}

} // namespace gpuport

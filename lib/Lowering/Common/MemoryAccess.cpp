#include "Lowering/Common/MemoryAccess.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gpuport {

std::optional<MemoryAccess> accessOf(Instruction &I) {
  auto Make = [&](auto &Access, Type *Accessed, bool Reads, bool Writes) {
    return MemoryAccess{
        &I.getOperandUse(Access.getPointerOperandIndex()),
        Accessed,
        ConstantInt::get(Type::getInt64Ty(I.getContext()),
                         I.getDataLayout().getTypeStoreSize(Accessed)),
        Access.getAlign(),
        Reads,
        Writes};
  };
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return Make(*Load, Load->getType(), true, false);
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return Make(*Store, Store->getValueOperand()->getType(), false, true);
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return Make(*Update, Update->getType(), true, true);
  if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I))
    return Make(*Swap, Swap->getNewValOperand()->getType(), true, true);
  return std::nullopt;
}

SmallVector<MemoryAccess, 2> accessesOf(Instruction &I) {
  SmallVector<MemoryAccess, 2> All;
  if (std::optional<MemoryAccess> Single = accessOf(I))
    All.push_back(*Single);
  if (auto *Copy = dyn_cast<MemTransferInst>(&I))
    All.push_back({&Copy->getRawSourceUse(), nullptr, Copy->getLength(),
                   Copy->getSourceAlign().valueOrOne(), true, false});
  if (auto *Bulk = dyn_cast<MemIntrinsic>(&I))
    All.push_back({&Bulk->getRawDestUse(), nullptr, Bulk->getLength(),
                   Bulk->getDestAlign().valueOrOne(), false, true});
  return All;
}

uint64_t constantSize(const MemoryAccess &Access) {
  const auto *Size = dyn_cast<ConstantInt>(Access.Size);
  return Size && isUInt<32>(Size->getZExtValue()) ? Size->getZExtValue() : 0;
}

Value *bitsOf(IRBuilderBase &B, Value *V) {
  if (V->getType()->isPointerTy())
    return B.CreatePtrToInt(V, B.getInt64Ty());
  unsigned Width = V->getType()->getPrimitiveSizeInBits();
  if (!Width)
    return B.getInt64(0);
  Value *Bits = B.CreateBitCast(V, B.getIntNTy(Width));
  Value *Hash = B.CreateZExtOrTrunc(Bits, B.getInt64Ty());
  for (unsigned Shift = 64; Shift < Width; Shift += 64)
    Hash = B.CreateXor(
        Hash, B.CreateTrunc(B.CreateLShr(Bits, Shift), B.getInt64Ty()));
  return Hash;
}

bool isDeviceWide(const Instruction &I) {
  StringRef Scope =
      I.getContext().getSyncScopeName(*getAtomicSyncScopeID(&I)).value_or("");
  return none_of(
      ArrayRef<StringRef>{"block", "workgroup", "wavefront", "singlethread"},
      [&](StringRef Narrow) { return Scope.starts_with(Narrow); });
}

} // namespace gpuport

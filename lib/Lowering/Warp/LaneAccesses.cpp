#include "Lowering/Warp/LaneAccesses.h"

#include "Lowering/Checks/AccessTraits.h"
#include "Lowering/Common/Kernel.h"
#include "Lowering/Common/Leaves.h"
#include "Lowering/Prepare/Retarget.h"
#include "Lowering/Warp/LaneCode.h"
#include "Lowering/Warp/PlainReads.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace gpuport {
namespace {

/// A longer copy becomes a loop.
constexpr uint64_t MostPieces = 16;

std::vector<Instruction *> instructionsOf(Function &F) {
  auto All = make_pointer_range(instructions(F));
  return {All.begin(), All.end()};
}

std::optional<abi::AtomicOperation> operationOf(const Instruction &I) {
  using enum abi::AtomicOperation;
  using Op = AtomicRMWInst::BinOp;
  constexpr std::pair<Op, abi::AtomicOperation> Operations[] = {
      {Op::Add, Add},           {Op::Sub, Subtract},
      {Op::And, And},           {Op::Or, Or},
      {Op::Xor, Xor},           {Op::Min, SignedMin},
      {Op::Max, SignedMax},     {Op::UMin, UnsignedMin},
      {Op::UMax, UnsignedMax},  {Op::FAdd, FloatAdd},
      {Op::Xchg, Exchange},     {Op::UIncWrap, Increment},
      {Op::UDecWrap, Decrement}};
  Type *Updated = I.getOperand(I.getNumOperands() - 1)->getType();
  if (Updated->isVectorTy() ||
      !is_contained({32U, 64U}, Updated->getScalarSizeInBits()))
    return std::nullopt;
  if (isa<AtomicCmpXchgInst>(I))
    return Swap;
  for (auto [Theirs, Ours] : Operations)
    if (cast<AtomicRMWInst>(I).getOperation() == Theirs)
      return Ours;
  return std::nullopt;
}

/// Whether vectors can load and store each part of a \p T.
bool hasPlainParts(Type *T, const DataLayout &Layout) {
  return all_of(leavesOf(T, Layout), [](const Leaf &Part) {
    return is_contained({8U, 16U, 32U, 64U}, Part.Type->getScalarSizeInBits());
  });
}

void replaceAtomic(NeutralBuilder &B, Instruction &I,
                   SmallVector<Value *> Arguments) {
  auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I);
  Value *New = I.getOperand(I.getNumOperands() - 1);
  Arguments.append({bitsOf(B, New), Swap ? bitsOf(B, Swap->getCompareOperand())
                                         : B.getInt64(0)});
  Value *Old =
      B.callRuntime(lane::Atomic, Effect::Memory, B.getInt64Ty(), Arguments);
  Old = B.CreateBitCast(
      B.CreateTrunc(Old, B.getIntNTy(New->getType()->getScalarSizeInBits())),
      New->getType());
  if (Swap)
    Old = B.CreateInsertValue(
        B.CreateInsertValue(PoisonValue::get(I.getType()), Old, 0),
        B.CreateICmpEQ(Old, Swap->getCompareOperand()), 1);
  I.replaceAllUsesWith(Old);
  I.eraseFromParent();
}

struct Planned {
  MemoryAccess Access;
  Value *Origin;
  uint32_t Flags;
  abi::ValueKind Kind;
  bool EndsCopy;
};

void mark(const Planned &P, bool KeepsKinds) {
  Instruction &I = P.Access.instruction();
  NeutralBuilder B(&I);
  const auto *Size = dyn_cast<ConstantInt>(P.Access.Size);
  bool IsUpdate = isa<AtomicRMWInst, AtomicCmpXchgInst>(I);
  if (!Size || !isUInt<20>(Size->getZExtValue()) || Size->isZero() ||
      (IsUpdate ? !operationOf(I) : I.isAtomic()) ||
      (P.Access.Accessed &&
       !hasPlainParts(P.Access.Accessed, I.getDataLayout())))
    return suspectIf(B, B.getTrue());

  uint32_t Flags = (P.Flags & abi::Reads ? abi::SiteReads : 0) |
                   (P.Flags & abi::Writes ? abi::SiteWrites : 0);
  Value *Operand = B.getInt64(0);
  if (IsUpdate) {
    // Even an exchange must find its cell written, since the lanes' atomics may
    // be made in another order than they are checked.
    Flags |= abi::SiteReads | abi::SiteIsAtomic |
             (I.use_empty() ? 0 : abi::SiteReturnsOld) |
             (isDeviceWide(I) ? 0 : abi::SiteHasBlockScope);
    Operand = B.getInt64(uint64_t(*operationOf(I)));
  } else if (P.Flags == abi::Writes && isa<StoreInst>(I) &&
             isa<ConstantInt, ConstantFP>(I.getOperand(0)) &&
             Size->getZExtValue() <=
                 std::min<uint64_t>(8, P.Access.Alignment.value())) {
    Flags |= abi::SiteStoresConstant;
    Operand = bitsOf(B, I.getOperand(0));
  } else if (Constant *Description = descriptionOf(I)) {
    Operand = ConstantExpr::getPtrToInt(Description, B.getInt64Ty());
  }
  Value *Pointer = P.Access.pointer();
  SmallVector<Value *> Arguments = {
      Pointer,
      P.Origin,
      B.getInt32(Flags),
      B.getInt32(Size->getZExtValue()),
      B.getInt32(std::min(P.Access.Alignment, WidestAccess).value()),
      B.getInt32(uint32_t(P.Kind)),
      Operand};
  if (IsUpdate)
    return replaceAtomic(B, I, Arguments);
  B.callRuntime(lane::Check, Effect::Memory, B.getVoidTy(), Arguments);
  if (P.EndsCopy && KeepsKinds)
    B.callRuntime(lane::CopyKinds, Effect::Memory, B.getVoidTy(),
                  {Pointer, copySource(P.Access), Arguments[lane::Size]});
}

/// How many bytes \p Pointer is past \p Origin, if only indexing lies between.
Value *offsetFrom(IRBuilderBase &B, Value *Pointer, const Value *Origin) {
  if (Pointer == Origin)
    return B.getInt64(0);
  if (auto *Cast = dyn_cast<AddrSpaceCastOperator>(Pointer))
    return offsetFrom(B, Cast->getPointerOperand(), Origin);
  auto *Index = dyn_cast<GEPOperator>(Pointer);
  Value *Before =
      Index ? offsetFrom(B, Index->getPointerOperand(), Origin) : nullptr;
  return Before ? B.CreateAdd(Before,
                              emitGEPOffset(&B,
                                            B.GetInsertBlock()->getDataLayout(),
                                            Index, /*NoAssumptions=*/true))
                : nullptr;
}

void testOffset(CallInst &Check, Value &Origin) {
  NeutralBuilder B(&Check);
  uint64_t Size = lane::constantOf(Check, lane::Size);
  uint64_t Extent = extentOf(Origin);
  Value *Pointer = Check.getArgOperand(lane::Address);
  Value *Offset = offsetFrom(B, Pointer, &Origin);
  if (!Offset)
    Offset = B.CreateSub(B.CreatePtrToInt(Pointer, B.getInt64Ty()),
                         B.CreatePtrToInt(&Origin, B.getInt64Ty()));
  bool IsWrong = Size > Extent || callsRuntime(Check, lane::Atomic) ||
                 (lane::constantOf(Check, lane::Flags) & abi::SiteWrites &&
                  !isa<AllocaInst>(Origin));
  suspectIf(B, IsWrong ? B.getTrue()
                       : B.CreateICmpUGT(Offset, B.getInt64(Extent - Size)));
  if (Check.use_empty())
    Check.eraseFromParent();
}

/// The pieces of a copy are the elements of a local array, if it has one.
uint64_t pieceOf(const MemIntrinsic &Bulk, uint64_t Size) {
  uint64_t Piece = 4;
  for (const Value *Pointer : drop_end(Bulk.args(), 2))
    if (const auto *Local =
            dyn_cast<AllocaInst>(getUnderlyingObject(Pointer))) {
      Type *Element = Local->getAllocatedType();
      while (Element->getNumContainedTypes())
        Element = Element->getContainedType(0);
      Piece = std::clamp<uint64_t>(
          Bulk.getDataLayout().getTypeAllocSize(Element), 1, 8);
    }
  return MinAlign(Piece, Size);
}

void expand(MemIntrinsic &Bulk) {
  NeutralBuilder B(&Bulk);
  const auto *Size = dyn_cast<ConstantInt>(Bulk.getLength());
  uint64_t Piece = Size ? pieceOf(Bulk, Size->getZExtValue()) : 0;
  uint64_t Count = Size ? Size->getZExtValue() / Piece : 0;
  if (!Size || (Count > MostPieces && isa<MemMoveInst>(Bulk)))
    return suspectIf(B, B.getTrue());
  Type *Part = B.getIntNTy(8 * Piece);
  auto Read = [&](Value *Index) -> Value * {
    if (auto *Copy = dyn_cast<MemTransferInst>(&Bulk))
      return B.CreateAlignedLoad(
          Part, B.CreateGEP(Part, Copy->getRawSource(), Index), Align());
    return B.CreateMul(
        B.CreateZExt(cast<MemSetInst>(Bulk).getValue(), Part),
        ConstantInt::get(Part, APInt::getSplat(8 * Piece, APInt(8, 1))));
  };
  auto Write = [&](Value *Index, Value *V) {
    B.CreateAlignedStore(V, B.CreateGEP(Part, Bulk.getRawDest(), Index),
                         Align());
  };
  if (Count > MostPieces) {
    auto [Body, Index] =
        SplitBlockAndInsertSimpleForLoop(B.getInt64(Count), Bulk.getIterator());
    B.SetInsertPoint(Body);
    Write(Index, Read(Index));
  } else {
    auto Values = map_to_vector(
        seq(Count), [&](uint64_t Index) { return Read(B.getInt64(Index)); });
    for (auto [Index, V] : enumerate(Values))
      Write(B.getInt64(Index), V);
  }
  Bulk.eraseFromParent();
}

/// Whether all that is done through \p Pointer is to load and store whole,
/// aligned elements of one size, which \p Element gets.
bool collectElements(Value &Pointer, SmallVectorImpl<Use *> &Addresses,
                     uint64_t &Element, uint64_t &Steps) {
  return all_of(Pointer.uses(), [&](Use &U) {
    auto &I = *cast<Instruction>(U.getUser());
    if (auto *Index = dyn_cast<GetElementPtrInst>(&I)) {
      SmallMapVector<Value *, APInt, 4> Scales;
      APInt Fixed(64, 0);
      if (!Index->collectOffset(I.getDataLayout(), 64, Scales, Fixed))
        return false;
      Steps |= Fixed.getZExtValue();
      for (const APInt &Scale : make_second_range(Scales))
        Steps |= Scale.getZExtValue();
    }
    if (isa<GetElementPtrInst, AddrSpaceCastInst>(I))
      return collectElements(I, Addresses, Element, Steps);
    std::optional<MemoryAccess> Access = accessOf(I);
    if (!Access || Access->Address != &U)
      return callsRuntime(I, lane::Clear);
    Addresses.push_back(&U);
    uint64_t Size = cast<ConstantInt>(Access->Size)->getZExtValue();
    return isPowerOf2_64(Size) &&
           is_contained({uint64_t{0}, Size}, std::exchange(Element, Size));
  });
}

void spread(AllocaInst &Local, unsigned Width) {
  uint64_t Size = alignTo(extentOf(Local), Local.getAlign());
  NeutralBuilder B(&Local);
  AllocaInst *All = B.CreateAlloca(ArrayType::get(B.getInt8Ty(), Size * Width));
  All->setAlignment(std::max(Local.getAlign(), Align(64)));
  auto LaneTimes = [&](uint64_t Bytes) {
    return B.CreateMul(
        B.callRuntime(lane::Number, Effect::Pure, B.getInt64Ty(), {}),
        B.getInt64(Bytes));
  };
  SmallVector<Use *> Addresses;
  uint64_t Element = 0, Steps = 0;
  if (collectElements(Local, Addresses, Element, Steps) && Element &&
      Steps % Element == 0)
    for (Use *U : Addresses) {
      B.SetInsertPoint(cast<Instruction>(U->getUser()));
      Value *Row = B.CreateMul(offsetFrom(B, *U, &Local), B.getInt64(Width));
      U->set(B.CreatePtrAdd(All, B.CreateAdd(Row, LaneTimes(Element))));
    }
  Local.replaceUsesWithIf(All, [](Use &U) {
    return callsRuntime(*cast<Instruction>(U.getUser()), lane::Clear);
  });
  B.SetInsertPoint(&Local);
  Local.replaceAllUsesWith(B.CreatePtrAdd(All, LaneTimes(Size)));
  Local.eraseFromParent();
}

bool isCheck(const Instruction &I) {
  return callsRuntime(I, lane::Check) || callsRuntime(I, lane::Atomic);
}

} // namespace

void markAccesses(Function &F, bool KeepsKinds) {
  DominatorTree Tree(F);
  std::vector<Planned> Plans;
  for (Instruction *I : instructionsOf(F)) {
    if (isa<AllocaInst>(I)) {
      NeutralBuilder B(I->getNextNode());
      B.callRuntime(lane::Clear, Effect::Memory, B.getVoidTy(), {I});
    }
    for (const MemoryAccess &Access : accessesOf(*I))
      if (Value *Origin = originOf(Access.pointer(), Tree);
          !isKernelArguments(*Origin))
        Plans.push_back({Access, Origin, flagsOf(Access, Tree),
                         storedKind(Access), copySource(Access) != nullptr});
  }
  for (const Planned &P : Plans)
    mark(P, KeepsKinds);
}

void settleChecks(Function &F) {
  DominatorTree Tree(F);
  SmallVector<CallInst *> Checks;
  SmallPtrSet<const Value *, 8> Written;
  for (Instruction *I : instructionsOf(F)) {
    if (callsRuntime(*I, lane::CopyKinds) &&
        (isPrivate(*originOf(I->getOperand(0), Tree)) ||
         isPrivate(*originOf(I->getOperand(1), Tree)))) {
      I->eraseFromParent();
      continue;
    }
    if (!isCheck(*I))
      continue;
    auto &Check = *cast<CallInst>(I);
    Value *Origin = originOf(Check.getArgOperand(lane::Origin), Tree);
    if (isPrivate(*Origin)) {
      testOffset(Check, *Origin);
      continue;
    }
    IRBuilder<> B(&Check);
    Check.setArgOperand(lane::Origin,
                        B.CreateAddrSpaceCast(Origin, B.getPtrTy()));
    Checks.push_back(&Check);
    if (lane::constantOf(Check, lane::Flags) & abi::SiteWrites)
      Written.insert(Origin);
  }

  for (CallInst *Check : Checks) {
    const Value *Origin = originOf(Check->getArgOperand(lane::Origin), Tree);
    uint32_t Flags = lane::constantOf(*Check, lane::Flags);
    if (pointsToShared(Origin))
      Flags |= abi::SiteMayBeShared;
    else
      Flags |= abi::SiteMayBeGlobal |
               (isFixedForLaunch(Origin) ? 0 : abi::SiteMayBeShared) |
               (Written.contains(Origin) ? abi::SiteIsAlsoWritten : 0);
    Check->setArgOperand(
        lane::Flags, ConstantInt::get(Type::getInt32Ty(F.getContext()), Flags));
  }
}

void expandCopies(Function &F) {
  for (Instruction *I : instructionsOf(F))
    if (auto *Bulk = dyn_cast<MemIntrinsic>(I))
      expand(*Bulk);
}

void spreadLocals(Function &F, unsigned Width) {
  for (Instruction *I : instructionsOf(F))
    if (auto *Local = dyn_cast<AllocaInst>(I))
      spread(*Local, Width);
}

} // namespace gpuport

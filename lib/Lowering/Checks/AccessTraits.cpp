#include "Lowering/Checks/AccessTraits.h"

#include "Lowering/Common/Kernel.h"
#include "Lowering/Prepare/Retarget.h"
#include "Lowering/Prepare/Synchronization.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gpuport {
namespace {

using abi::ValueKind;

/// The kind of every byte of a \p T, or Bytes if they differ.
ValueKind kindOf(Type *T) {
  if (auto *Struct = dyn_cast<StructType>(T); Struct && Struct->hasName()) {
    // CUDA keeps these as integers.
    if (Struct->getName().starts_with("struct.__half"))
      return ValueKind::Half;
    if (Struct->getName().contains("bfloat16"))
      return ValueKind::BFloat;
  }
  if (T->getNumContainedTypes()) {
    ValueKind First = kindOf(T->getContainedType(0));
    return all_of(T->subtypes(),
                  [&](Type *Part) { return kindOf(Part) == First; })
               ? First
               : ValueKind::Bytes;
  }
  if (T->isPointerTy())
    return ValueKind::Pointer;
  if (T->isBFloatTy())
    return ValueKind::BFloat;
  bool IsReal = T->isFloatingPointTy();
  switch (T->getScalarSizeInBits()) {
  case 1:
  case 8:
    return ValueKind::Int8;
  case 16:
    return IsReal ? ValueKind::Half : ValueKind::Int16;
  case 32:
    return IsReal ? ValueKind::Float : ValueKind::Int32;
  case 64:
    return IsReal ? ValueKind::Double : ValueKind::Int64;
  default:
    return ValueKind::Bytes;
  }
}

bool isReal(ValueKind Kind) {
  return is_contained(
      {ValueKind::Half, ValueKind::BFloat, ValueKind::Float, ValueKind::Double},
      Kind);
}

/// Whether no harm comes of making \p Update on the strength of a stale \p
/// Look. A count must not be used as a number, and the atomic must be asked
/// again.
bool toleratesStale(const AtomicRMWInst &Update, const LoadInst &Look) {
  using enum AtomicRMWInst::BinOp;
  if (none_of(Look.users(), IsaPred<CmpInst>))
    return false;
  return !is_contained({Add, Sub, FAdd, FSub, UIncWrap, UDecWrap},
                       Update.getOperation()) ||
         (!Update.use_empty() && all_of(Look.users(), IsaPred<CmpInst>));
}

/// A first look at what an atomic then updates: the start of a compare-and-swap
/// loop, or `if (v > *max) atomicMax(max, v)`. A stale value does no harm.
bool previewsAtomic(const LoadInst &Load, const DominatorTree &Tree) {
  const Value *Pointer = Load.getPointerOperand();
  return Pointer->hasUseList() && any_of(Pointer->users(), [&](const User *U) {
           const auto *Update = dyn_cast<AtomicRMWInst>(U);
           bool Decides = isa<AtomicCmpXchgInst>(U) ||
                          (Update && toleratesStale(*Update, Load));
           return Decides &&
                  cast<Instruction>(U)->getFunction() == Load.getFunction() &&
                  Tree.dominates(&Load, cast<Instruction>(U));
         });
}

} // namespace

Value *originOf(Value *Pointer, const DominatorTree &Tree) {
  Value *Nearest = getUnderlyingObject(Pointer, /*MaxLookup=*/0);
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Nearest, Objects, nullptr, /*MaxLookup=*/0);
  if (Objects.size() != 1)
    return Nearest;
  // Past a phi, only a pointer that is made once is surely the one meant.
  const auto *Made = dyn_cast<Instruction>(Objects.front());
  return !Made || Made->getParent() == Tree.getRoot()
             ? const_cast<Value *>(Objects.front())
             : Nearest;
}

Type *elementTypeOf(const MemoryAccess &Access) {
  Type *Element = nullptr;
  for (const Value *V = Access.pointer()->stripPointerCasts();
       const auto *Index = dyn_cast<GEPOperator>(V);
       V = Index->getPointerOperand()->stripPointerCasts()) {
    // A constant offset in bytes picks a member.
    if (Index->getSourceElementType()->isIntegerTy(8) &&
        Index->hasAllConstantIndices())
      continue;
    Element = Index->getSourceElementType();
    break;
  }
  if (!Element)
    Element = Access.Accessed ? Access.Accessed
                              : Type::getInt8Ty(Access.Size->getContext());
  while (Element->isArrayTy())
    Element = Element->getArrayElementType();
  return Element;
}

StringRef pluralName(Type *Element) {
  if (Element->isFloatTy())
    return "floats";
  if (Element->isDoubleTy())
    return "doubles";
  if (Element->isIntegerTy(32))
    return "ints";
  return Element->isIntegerTy(8) ? "bytes" : "elements";
}

ValueKind storedKind(const MemoryAccess &Access) {
  // Calling conventions and copies pack a struct of floats into integers.
  if (Type *Element = elementTypeOf(Access);
      Element->isStructTy() && isReal(kindOf(Element)))
    return kindOf(Element);
  Instruction &I = Access.instruction();
  if (auto *Copy = dyn_cast<MemTransferInst>(&I))
    if (auto *Local =
            dyn_cast<AllocaInst>(getUnderlyingObject(Copy->getSource())))
      return kindOf(Local->getAllocatedType());
  if (!Access.Accessed)
    return ValueKind::Bytes;
  // The value is the last operand of an atomic, and the first of a store.
  Value *Stored = I.getOperand(isa<StoreInst>(I) ? 0 : I.getNumOperands() - 1);
  if (auto *Cast = dyn_cast<BitCastInst>(Stored);
      Cast && isReal(kindOf(Cast->getSrcTy())))
    return kindOf(Cast->getSrcTy());
  return kindOf(Access.Accessed);
}

bool isCopiedPiece(const Value &V) {
  return isa<LoadInst>(V) && V.getName().contains("copyload") &&
         all_of(V.users(), IsaPred<StoreInst>);
}

bool isPrivate(const Value &Origin) {
  const auto *Global = dyn_cast<GlobalVariable>(&Origin);
  return isa<AllocaInst>(Origin) || (Global && Global->isConstant());
}

bool isKernelArguments(const Value &Origin) {
  const auto *Parameter = dyn_cast<Argument>(&Origin);
  return Parameter && Parameter->getParent()->hasFnAttribute(KernelAttribute);
}

uint64_t extentOf(const Value &Origin) {
  if (const auto *Local = dyn_cast<AllocaInst>(&Origin))
    return Local->getAllocationSize(Local->getDataLayout())
        .value_or(TypeSize::getZero());
  const auto *Global = dyn_cast<GlobalVariable>(&Origin);
  return Global && Global->getName() != DynamicSharedSymbol ? sizeOf(*Global)
                                                            : 0;
}

Value *copySource(const MemoryAccess &Access) {
  Instruction &I = Access.instruction();
  if (auto *Copy = dyn_cast<MemTransferInst>(&I); Copy && Access.Writes)
    return Copy->getRawSource();
  if (isa<StoreInst>(I) && isCopiedPiece(*I.getOperand(0)))
    return cast<LoadInst>(I.getOperand(0))->getPointerOperand();
  return nullptr;
}

uint32_t flagsOf(const MemoryAccess &Access, const DominatorTree &Tree) {
  Instruction &I = Access.instruction();
  const auto *Load = dyn_cast<LoadInst>(&I);
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  bool Overwrites =
      Update && Update->getOperation() == AtomicRMWInst::Xchg && I.use_empty();
  bool IsAtomic =
      I.isAtomic() || isPolled(I) || (Load && previewsAtomic(*Load, Tree));
  const std::pair<bool, abi::AccessFlags> Flags[] = {
      {Access.Reads && !Overwrites, abi::Reads},
      {Access.Writes, abi::Writes},
      {IsAtomic, abi::Atomic},
      {I.isVolatile(), abi::Volatile},
      {!Access.Accessed || isCopiedPiece(I), abi::Moves}};
  uint32_t All = 0;
  for (auto [Holds, Flag] : Flags)
    All |= Holds ? Flag : 0;
  return All;
}

} // namespace gpuport

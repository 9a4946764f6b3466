#include "Lowering/Common/Leaves.h"

using namespace llvm;

namespace gpuport {
namespace {

/// Zero for a scalar.
unsigned memberCount(Type *T) {
  if (auto *Vector = dyn_cast<FixedVectorType>(T))
    return Vector->getNumElements();
  return T->isArrayTy() ? T->getArrayNumElements() : T->getNumContainedTypes();
}

Type *memberType(Type *T, unsigned Index) {
  return T->getContainedType(T->isStructTy() ? Index : 0);
}

bool isScalar(Type *T) { return !T->isAggregateType() && !T->isVectorTy(); }

Value *assemble(IRBuilderBase &B, Type *T, ArrayRef<Value *> &Leaves) {
  if (isScalar(T))
    return B.CreateBitOrPointerCast(Leaves.consume_front(), T);
  Value *Whole = PoisonValue::get(T);
  for (unsigned Index = 0; Index < memberCount(T); ++Index) {
    Value *Member = assemble(B, memberType(T, Index), Leaves);
    Whole = T->isVectorTy() ? B.CreateInsertElement(Whole, Member, Index)
                            : B.CreateInsertValue(Whole, Member, Index);
  }
  return Whole;
}

} // namespace

SmallVector<Leaf, 2> leavesOf(Type *T, const DataLayout &Layout) {
  if (T->isVoidTy())
    return {};
  if (isScalar(T))
    return {{T->isPointerTy() ? Type::getInt64Ty(T->getContext()) : T, 0}};
  SmallVector<Leaf, 2> All;
  for (unsigned Index = 0; Index < memberCount(T); ++Index) {
    Type *Member = memberType(T, Index);
    uint64_t Start = T->isStructTy()
                         ? Layout.getStructLayout(cast<StructType>(T))
                               ->getElementOffset(Index)
                         : Index * Layout.getTypeAllocSize(Member);
    for (Leaf Part : leavesOf(Member, Layout))
      All.push_back({Part.Type, Start + Part.Offset});
  }
  return All;
}

unsigned firstLeafOf(Type *T, ArrayRef<unsigned> Indices,
                     const DataLayout &Layout) {
  unsigned First = 0;
  for (unsigned Index : Indices) {
    for (unsigned Before = 0; Before < Index; ++Before)
      First += leavesOf(memberType(T, Before), Layout).size();
    T = memberType(T, Index);
  }
  return First;
}

Values takeApart(IRBuilderBase &B, Value *Whole) {
  Type *T = Whole->getType();
  if (isScalar(T))
    return {T->isPointerTy() ? B.CreatePtrToInt(Whole, B.getInt64Ty()) : Whole};
  Values All;
  for (unsigned Index = 0; Index < memberCount(T); ++Index)
    All.append(takeApart(B, T->isVectorTy()
                                ? B.CreateExtractElement(Whole, Index)
                                : B.CreateExtractValue(Whole, Index)));
  return All;
}

Value *putTogether(IRBuilderBase &B, Type *T, ArrayRef<Value *> Leaves) {
  return assemble(B, T, Leaves);
}

} // namespace gpuport

// PTX's memory instructions, as the loads, stores, atomics and fences that C++
// would have given, so that they are checked and counted like any other.

#include "Lowering/Instructions/Calls.h"
#include "Lowering/Instructions/Ptx.h"

using namespace llvm;

namespace gpuport {
namespace {

/// Whether the address is a shared one. Every other space has flat addresses.
bool takeSpace(PtxInstruction &I) {
  I.takeAny({"global", "local", "const"});
  return I.takeAny({"shared", "shared::cta", "shared::cluster"}).has_value();
}

std::optional<AtomicOrdering> takeOrdering(PtxInstruction &I) {
  constexpr AtomicOrdering Orderings[] = {
      AtomicOrdering::Monotonic, AtomicOrdering::Acquire,
      AtomicOrdering::Release, AtomicOrdering::AcquireRelease,
      AtomicOrdering::SequentiallyConsistent};
  if (std::optional<unsigned> N =
          I.takeAny({"relaxed", "acquire", "release", "acq_rel", "sc"}))
    return Orderings[*N];
  return std::nullopt;
}

SyncScope::ID takeScope(NeutralBuilder &B, PtxInstruction &I) {
  constexpr StringLiteral Names[] = {"device", "device", "block", "cluster",
                                     ""};
  return B.getContext().getOrInsertSyncScopeID(
      Names[I.takeAny({"gpu", "gl", "cta", "cluster", "sys"}).value_or(0)]);
}

/// 0 for a scalar.
unsigned takeVectorLength(PtxInstruction &I) {
  std::optional<unsigned> Choice = I.takeAny({"v2", "v4", "v8"});
  return Choice ? 2 << *Choice : 0;
}

/// What ld and st share.
struct Access {
  Access(NeutralBuilder &B, PtxInstruction &I, unsigned Sources)
      : Element(I.takeType()), Count(takeVectorLength(I)),
        Pointer(I.address(0, takeSpace(I))),
        Volatile(I.take("volatile") || I.take("cv")),
        Ordering(takeOrdering(I).value_or(AtomicOrdering::NotAtomic)),
        Scope(takeScope(B, I)) {
    I.takeAny({"ca", "cg", "cs", "lu", "wb", "wt"});
    I.take("nc");
    I.take("weak");
    I.take("mmio");
    if (I.take("L2::cache_hint"))
      I.operand(Sources);
    I.ignore({"L1::", "L2::"});
    if (Element.width() < 8 || Element.Ir->isVectorTy())
      Element = {I.reject()->getType()};
    Whole = Count ? FixedVectorType::get(Element.Ir, Count) : Element.Ir;
    Alignment = Align(Whole->getPrimitiveSizeInBits() / 8);
  }

  /// An atomic access cannot be of a vector.
  Type *memoryType() const {
    return Ordering == AtomicOrdering::NotAtomic || !Count
               ? Whole
               : Type::getIntNTy(Whole->getContext(),
                                 Whole->getPrimitiveSizeInBits());
  }

  PtxType Element;
  unsigned Count;
  Value *Pointer;
  bool Volatile;
  AtomicOrdering Ordering;
  SyncScope::ID Scope;
  Type *Whole;
  Align Alignment;
};

Value *emitLoad(NeutralBuilder &B, PtxInstruction &I) {
  Access A(B, I, 1);
  if (isReleaseOrStronger(A.Ordering))
    return I.reject();
  LoadInst *Load =
      B.CreateAlignedLoad(A.memoryType(), A.Pointer, A.Alignment, A.Volatile);
  if (A.Ordering != AtomicOrdering::NotAtomic)
    Load->setAtomic(A.Ordering, A.Scope);
  I.SignedResult = A.Element.Signed;
  if (!A.Count)
    return Load;
  Value *Vector = B.CreateBitCast(Load, A.Whole);
  SmallVector<Value *> Elements;
  for (unsigned N = 0; N < A.Count; ++N)
    Elements.push_back(B.CreateExtractElement(Vector, N));
  return I.tuple(Elements);
}

Value *emitStore(NeutralBuilder &B, PtxInstruction &I) {
  Access A(B, I, 2);
  if (isAcquireOrStronger(A.Ordering))
    return I.reject();
  Value *X = A.Count ? PoisonValue::get(A.Whole) : I.source(1, A.Element);
  if (A.Count)
    for (auto [N, Element] : enumerate(I.elements(1, A.Element.Ir, A.Count)))
      X = B.CreateInsertElement(X, Element, N);
  StoreInst *Store = B.CreateAlignedStore(B.CreateBitCast(X, A.memoryType()),
                                          A.Pointer, A.Alignment, A.Volatile);
  if (A.Ordering != AtomicOrdering::NotAtomic)
    Store->setAtomic(A.Ordering, A.Scope);
  return Store;
}

AtomicRMWInst::BinOp takeAtomicOperation(PtxInstruction &I, PtxType Ty) {
  using enum AtomicRMWInst::BinOp;
  if (Ty.isFloat())
    return std::array{FAdd, FMin, FMax}[I.takeOne({"add", "min", "max"})];
  return std::array{Add,
                    Ty.Signed ? Min : UMin,
                    Ty.Signed ? Max : UMax,
                    And,
                    Or,
                    Xor,
                    Xchg,
                    UIncWrap,
                    UDecWrap}[I.takeOne(
      {"add", "min", "max", "and", "or", "xor", "exch", "inc", "dec"})];
}

Value *emitAtomic(NeutralBuilder &B, PtxInstruction &I) {
  PtxType Ty = I.takeType();
  Value *Pointer = I.address(0, takeSpace(I));
  AtomicOrdering Ordering = takeOrdering(I).value_or(AtomicOrdering::Monotonic);
  SyncScope::ID Scope = takeScope(B, I);
  I.take("noftz");
  if (Ty.width() < 16 || (!Ty.isFloat() && Ty.Ir->isVectorTy()))
    return I.reject();
  Align Alignment(Ty.Ir->getPrimitiveSizeInBits() / 8);
  // Only each element of a vector is atomic.
  if (unsigned Count = takeVectorLength(I)) {
    AtomicRMWInst::BinOp Operation = takeAtomicOperation(I, Ty);
    SmallVector<Value *> Old;
    for (auto [N, X] : enumerate(I.elements(1, Ty.Ir, Count)))
      Old.push_back(B.CreateAtomicRMW(Operation,
                                      B.CreateConstGEP1_32(Ty.Ir, Pointer, N),
                                      X, Alignment, Ordering, Scope));
    return I.tuple(Old);
  }
  Value *X = I.source(1, Ty);
  if (Ty.isFloat() || !I.take("cas"))
    return B.CreateAtomicRMW(takeAtomicOperation(I, Ty), Pointer, X, Alignment,
                             Ordering, Scope);
  return B.CreateExtractValue(
      B.CreateAtomicCmpXchg(
          Pointer, X, I.source(2, Ty), Alignment, Ordering,
          AtomicCmpXchgInst::getStrongestFailureOrdering(Ordering), Scope),
      0);
}

Value *emitFence(NeutralBuilder &B, PtxInstruction &I) {
  AtomicOrdering Ordering = takeOrdering(I).value_or(
      I.Name == "membar" ? AtomicOrdering::SequentiallyConsistent
                         : AtomicOrdering::AcquireRelease);
  return Ordering == AtomicOrdering::Monotonic
             ? I.reject()
             : B.CreateFence(Ordering, takeScope(B, I));
}

Value *emitConvertAddress(NeutralBuilder &B, PtxInstruction &I) {
  bool ToGeneric = !I.take("to"), IsShared = takeSpace(I);
  PtxType Ty = I.takeInteger();
  if (IsShared && !ToGeneric)
    return B.CreateZExtOrTrunc(I.word(0), Ty.Ir->getScalarType());
  return I.address(0, IsShared);
}

Value *emitIsInSpace(NeutralBuilder &B, PtxInstruction &I) {
  unsigned Space = I.takeAny({"shared::cta", "shared::cluster"})
                       ? unsigned(abi::AddressSpace::Shared)
                       : I.takeOne({"global", "shared", "const", "local"});
  return pointsInto(B, I.address(0, false), abi::AddressSpace(Space));
}

constexpr PtxRule Rules[] = {
    {"ld", emitLoad},
    {"ldu", emitLoad},
    {"st", emitStore, NoDestination},
    {"atom", emitAtomic},
    {"red", emitAtomic, NoDestination},
    {"membar", emitFence, NoDestination},
    {"fence", emitFence, NoDestination},
    {"cvta", emitConvertAddress},
    {"isspacep", emitIsInSpace},
    {"prefetch", emitNothing, NoDestination},
    {"prefetchu", emitNothing, NoDestination},
    {"applypriority", emitNothing, NoDestination},
    {"discard", emitNothing, NoDestination},
    // Kernels never overlap, so one's predecessor has always finished.
    {"griddepcontrol", emitNothing, NoDestination},
};

} // namespace

ArrayRef<PtxRule> ptxMemoryRules() { return Rules; }

} // namespace gpuport

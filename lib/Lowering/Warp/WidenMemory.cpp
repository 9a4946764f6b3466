// The Widener's accesses. A check comes first, and leaves only if the access is
// safe; the data then moves without the runtime wherever the host can do that.

#include "Lowering/Common/Kernel.h"
#include "Lowering/Warp/Widener.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace gpuport {

using abi::AccessData;

bool Widener::hasFeature(StringRef Name) const {
  StringRef All = Result.getFnAttribute("target-features").getValueAsString();
  return is_contained(split(All, ','), ("+" + Name).str());
}

Value *Widener::field(Value *Object, size_t Offset) {
  return B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Object, Offset);
}

Value *Widener::accessData(size_t Offset) {
  if (!AccessScratch) {
    AccessScratch =
        newVariable(ArrayType::get(B.getInt8Ty(), sizeof(AccessData)));
    AccessScratch->setAlignment(Align(alignof(AccessData)));
  }
  return field(AccessScratch, Offset);
}

/// Adds an abi::WarpSite to the kernel's, and returns its abi::Route.
Value *Widener::addSite(ArrayRef<Constant *> Fields) {
  Sites.push_back(ConstantStruct::getAnon(Fields));
  return field(Result.getArg(RoutesParameter),
               (Sites.size() - 1) * abi::RouteBytes);
}

Value *Widener::newRoute(CallInst &Check, uint32_t Span) {
  auto Of = [&](lane::CheckArgument Which) {
    return cast<Constant>(Check.getArgOperand(Which));
  };
  return addSite({ConstantExpr::getIntToPtr(Of(lane::Operand), B.getPtrTy()),
                  Of(lane::Size), Of(lane::Alignment), Of(lane::Flags),
                  B.getInt32(Span),
                  B.getInt8(lane::constantOf(Check, lane::Kind))});
}

Value *Widener::passOrigin(CallInst &Check) {
  Value *Origin = Check.getArgOperand(lane::Origin);
  if (Shape[Origin].isUniform())
    return base(Origin);
  B.CreateAlignedStore(vector(Origin),
                       accessData(offsetof(AccessData, Origins)),
                       Align(alignof(AccessData)));
  return B.getInt64(abi::OriginsDiffer);
}

/// Whether a read needs no check. \p Address is a row's first, or a vector.
Value *Widener::isOnRoute(CallInst &Check, Value *Route, Value *Address) {
  if (lane::constantOf(Check, lane::Flags) & abi::SiteWrites)
    return B.getFalse();
  auto Load = [&](size_t Offset, Value *Like) {
    Value *Number = B.CreateLoad(B.getInt64Ty(), field(Route, Offset));
    return Like->getType()->isVectorTy() ? splat(Number) : Number;
  };
  auto IsBelow = [&](Value *Pointer, unsigned Rotation, size_t Bound) {
    Value *Distance =
        B.CreateSub(Pointer, Load(offsetof(abi::Route, Start), Pointer));
    Type *T = Pointer->getType();
    Value *Holds = B.CreateICmpULT(
        B.CreateIntrinsic(Intrinsic::fshr, T,
                          {Distance, Distance, ConstantInt::get(T, Rotation)}),
        Load(Bound, Pointer));
    return T->isVectorTy()
               ? B.CreateIsNull(B.CreateAnd(Mask, B.CreateNot(toBits(Holds))))
               : Holds;
  };
  Value *Passes =
      IsBelow(Address, Log2_64(lane::constantOf(Check, lane::Alignment)),
              offsetof(abi::Route, Limit));
  Value *Origin = Check.getArgOperand(lane::Origin);
  if (isFixedForLaunch(Origin))
    return Passes;
  return B.CreateAnd(
      Passes, IsBelow(Shape[Origin].isUniform() ? base(Origin) : vector(Origin),
                      0, offsetof(abi::Route, Size)));
}

void Widener::emitCheck(CallInst &Check) {
  Value *Pointer = Check.getArgOperand(lane::Address);
  uint32_t Stride = Shape[Pointer].Stride;
  bool IsRow = Shape[Pointer].hasBase() &&
               Shape[Check.getArgOperand(lane::Origin)].isUniform() &&
               Stride % lane::constantOf(Check, lane::Alignment) == 0;
  Value *Route = newRoute(Check, lane::constantOf(Check, lane::Size) +
                                     (IsRow ? Stride * (Layout.Width - 1) : 0));
  bool IsShared =
      !(lane::constantOf(Check, lane::Flags) & abi::SiteMayBeGlobal);
  auto Unless = [&](Value *Passes, function_ref<void()> Ask) {
    return emitChoice(
        Passes, [] { return Values(); }, [&] { return Ask(), Values(); });
  };
  auto AskOfEach = [&] {
    B.CreateAlignedStore(vector(Pointer), accessData(),
                         Align(alignof(AccessData)));
    call("warp_check_each",
         {Route, passOrigin(Check), accessData(), wideMask()});
  };
  if (!IsRow) {
    Unless(isOnRoute(Check, Route, vector(Pointer)), AskOfEach);
    return;
  }
  emitChoice(
      isLinear(Pointer),
      [&] {
        return Unless(isOnRoute(Check, Route, base(Pointer)), [&] {
          call(IsShared ? "warp_check_shared_row" : "warp_check_row",
               {Route, passOrigin(Check), base(Pointer), B.getInt64(Stride),
                wideMask()});
        });
      },
      [&] { return AskOfEach(), Values(); });
}

Values Widener::emitAtomic(CallInst &Call) {
  Align Aligned(alignof(AccessData));
  auto Pass = [&](lane::CheckArgument Which, size_t Offset) {
    B.CreateAlignedStore(vector(Call.getArgOperand(Which)), accessData(Offset),
                         Aligned);
  };
  Pass(lane::Address, offsetof(AccessData, Addresses));
  Pass(lane::NewValue, offsetof(AccessData, Values));
  if (abi::AtomicOperation(lane::constantOf(Call, lane::Operand)) ==
      abi::AtomicOperation::Swap)
    Pass(lane::Expected, offsetof(AccessData, Others));
  call("warp_atomic", {newRoute(Call, lane::constantOf(Call, lane::Size)),
                       passOrigin(Call), accessData(), wideMask()});
  return {B.CreateAlignedLoad(vectorOf(B.getInt64Ty()),
                              accessData(offsetof(AccessData, Values)),
                              Aligned)};
}

void Widener::emitCount(CallInst &Call) {
  auto Of = [&](lane::CheckArgument Which) {
    return cast<Constant>(Call.getArgOperand(Which));
  };
  Value *Route = addSite({Of(lane::Origin), Of(lane::Size), Of(lane::Alignment),
                          Of(lane::Flags), B.getInt32(0), B.getInt8(0)});
  auto Add = [&](size_t Offset, Value *Number) {
    Value *Sum = field(Route, Offset);
    B.CreateStore(B.CreateAdd(B.CreateLoad(B.getInt64Ty(), Sum),
                              B.CreateZExt(Number, B.getInt64Ty())),
                  Sum);
  };
  uint64_t Flags = lane::constantOf(Call, lane::Flags);
  if (Flags & abi::SiteIsBarrier)
    return Add(offsetof(abi::Route, Start),
               B.CreateIsNull(emitCoordinate(Coordinate::Rank).Base));

  Value *Counted = Call.getArgOperand(lane::Address);
  auto CountEach = [&] {
    B.CreateAlignedStore(vector(Counted), accessData(),
                         Align(alignof(AccessData)));
    call("warp_count_each", {Route, accessData(), wideMask()});
    return Values();
  };
  if (!(Flags & abi::SiteIsBranch)) {
    emitChoice(
        isLinear(Counted),
        [&] {
          call("warp_count_row",
               {Route, base(Counted), B.getInt64(Shape[Counted].Stride),
                wideMask()});
          return Values();
        },
        CountEach);
    return;
  }
  // The lanes are sure to agree if they all take one of the first two ways.
  auto AllTake = [&](unsigned Way) {
    Value *Others =
        toBits(B.CreateICmpNE(vector(Counted), splat(B.getInt64(Way))));
    return B.CreateIsNull(B.CreateAnd(Mask, Others));
  };
  emitChoice(
      Shape[Counted].isUniform() ? B.getTrue()
                                 : B.CreateOr(AllTake(0), AllTake(1)),
      [&] {
        Add(offsetof(abi::Route, Start), B.getTrue());
        Add(offsetof(abi::Route, Size),
            B.CreateUnaryIntrinsic(Intrinsic::ctpop, Mask));
        return Values();
      },
      CountEach);
}

void Widener::emitCopyKinds(CallInst &Call) {
  Align Aligned(alignof(AccessData));
  B.CreateAlignedStore(vector(Call.getArgOperand(0)), accessData(), Aligned);
  B.CreateAlignedStore(vector(Call.getArgOperand(1)),
                       accessData(offsetof(AccessData, Others)), Aligned);
  call("warp_copy_kinds", {accessData(), Call.getArgOperand(2), wideMask()});
}

/// Without AVX-512, LLVM would write out a branch for each lane.
Value *Widener::moveScattered(Value *Pointer, Leaf Part, Value *Stored,
                              bool IsRare) {
  unsigned Size = Part.Type->getScalarSizeInBits() / 8;
  VectorType *T = vectorOf(Part.Type);
  Value *Addresses =
      B.CreateAdd(vector(Pointer), splat(B.getInt64(Part.Offset)));
  if (!IsRare && Size >= 4 && hasFeature("avx512f")) {
    Addresses = B.CreateIntToPtr(Addresses, vectorOf(B.getPtrTy()));
    Value *Active = toConditions(Mask);
    return Stored
               ? B.CreateMaskedScatter(Stored, Addresses, Align(Size), Active)
               : B.CreateMaskedGather(T, Addresses, Align(Size), Active,
                                      Constant::getNullValue(T));
  }
  Align Aligned(alignof(AccessData));
  Value *Packed = accessData(offsetof(AccessData, Values));
  B.CreateAlignedStore(Addresses, accessData(), Aligned);
  B.CreateAlignedStore(Stored ? Stored : Constant::getNullValue(T), Packed,
                       Aligned);
  call(Stored ? "warp_scatter" : "warp_gather",
       {accessData(), B.getInt32(Size), wideMask()});
  return Stored ? nullptr : B.CreateAlignedLoad(T, Packed, Aligned);
}

/// Later gangs tend to go on where a row of global memory ends, and a masked
/// access does not make the processor fetch ahead.
void Widener::prefetchAfter(Value *Pointer, Value *First, unsigned Bytes) {
  if (pointsToShared(Pointer) || isa<AllocaInst>(getUnderlyingObject(Pointer)))
    return;
  constexpr unsigned RowsAhead = 16, LineBytes = 64;
  for (unsigned Offset = 0; Offset < Bytes; Offset += LineBytes)
    B.CreateIntrinsic(
        Intrinsic::prefetch, B.getPtrTy(),
        {B.CreateConstGEP1_64(
             B.getInt8Ty(), B.CreateAddrSpaceCast(First, B.getPtrTy()),
             (Layout.Width > 16 ? RowsAhead : 2) * Bytes + Offset),
         B.getInt32(0), B.getInt32(3), B.getInt32(1)});
}

/// Loads one leaf of what \p Pointer points to, or stores \p Stored there.
Value *Widener::move(Value *Pointer, Leaf Part, Value *Stored) {
  unsigned Size = Part.Type->getScalarSizeInBits() / 8;
  uint32_t Stride = Shape[Pointer].Stride;
  if (!Shape[Pointer].hasBase() || (Stride != 0 && Stride != Size))
    return moveScattered(Pointer, Part, Stored, /*IsRare=*/false);

  VectorType *T = vectorOf(Part.Type);
  bool CanMask = hasFeature(Size < 4 ? "avx512bw" : "avx");
  Value *IsSimple = isLinear(Pointer);
  if (Stride && !CanMask)
    IsSimple = B.CreateAnd(
        B.CreateICmpEQ(Mask, Constant::getAllOnesValue(Mask->getType())),
        IsSimple);
  auto Simply = [&]() -> Value * {
    Value *First = B.CreateConstGEP1_64(
        B.getInt8Ty(),
        Shape[Pointer].isUniform()
            ? scalar(Pointer)
            : B.CreateIntToPtr(base(Pointer), B.getPtrTy()),
        Part.Offset);
    // Lanes pass the check of one address only if they store the same.
    if (!Stride && Stored)
      return B.CreateAlignedStore(B.CreateExtractElement(Stored, firstLane()),
                                  First, Align());
    if (!Stride)
      return splat(B.CreateAlignedLoad(Part.Type, First, Align()));
    prefetchAfter(Pointer, First, Size * Layout.Width);
    if (!CanMask && Stored)
      return B.CreateAlignedStore(Stored, First, Align());
    if (!CanMask)
      return B.CreateAlignedLoad(T, First, Align());
    return Stored
               ? B.CreateMaskedStore(Stored, First, Align(), toConditions(Mask))
               : B.CreateMaskedLoad(T, First, Align(), toConditions(Mask),
                                    Constant::getNullValue(T));
  };
  auto AsResult = [&](Value *V) { return Stored ? Values() : Values{V}; };
  Values Moved = emitChoice(
      IsSimple, [&] { return AsResult(Simply()); },
      [&] {
        return AsResult(
            moveScattered(Pointer, Part, Stored, /*IsRare=*/!Layout.SpansRows));
      });
  return Stored ? nullptr : Moved.front();
}

Values Widener::emitLoad(LoadInst &Load) {
  return map_to_vector<2>(leavesOf(Load.getType(), Data), [&](Leaf Part) {
    return move(Load.getPointerOperand(), Part, nullptr);
  });
}

void Widener::emitStore(StoreInst &Store) {
  Value *Whole = Store.getValueOperand();
  for (auto [Part, Stored] :
       zip_equal(leavesOf(Whole->getType(), Data), lanes(Whole)))
    move(Store.getPointerOperand(), Part, Stored);
}

} // namespace gpuport

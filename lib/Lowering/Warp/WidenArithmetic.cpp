// The Widener's values, and the instructions that only compute.

#include "Lowering/Prepare/Retarget.h"
#include "Lowering/Warp/Widener.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"

using namespace llvm;

namespace gpuport {

Value *Widener::scalar(Value *V) {
  if (isShared(V))
    return B.CreateThreadLocalAddress(V);
  return isa<Instruction, Argument>(V) ? Widened[V].Base : V;
}

Value *Widener::base(Value *V) {
  return Shape[V].isUniform() ? takeApart(B, scalar(V)).front()
                              : Widened[V].Base;
}

Value *Widener::isLinear(Value *V) {
  if (!Shape[V].hasBase())
    return B.getFalse();
  return Shape[V].needsLanes() ? Widened[V].IsLinear : B.getTrue();
}

VectorType *Widener::vectorOf(Type *Element) const {
  return FixedVectorType::get(Element, Layout.Width);
}

Value *Widener::splat(Value *V) { return B.CreateVectorSplat(Layout.Width, V); }

Values Widener::lanes(Value *V) {
  gpuport::Shape Own = Shape[V];
  if (Own.needsLanes())
    return Widened[V].Lanes;
  if (Own.isUniform())
    return map_to_vector<2>(takeApart(B, scalar(V)),
                            [&](Value *Part) { return splat(Part); });
  Value *First = base(V);
  auto Steps = map_to_vector(seq(Layout.Width), [&](uint64_t Lane) {
    return ConstantInt::get(First->getType(), Lane * Own.Stride);
  });
  return {B.CreateAdd(splat(First), ConstantVector::get(Steps))};
}

/// A lane that is switched off may hold poison, which must not spoil the rest.
Value *Widener::toBits(Value *Conditions) {
  return B.CreateBitCast(B.CreateFreeze(Conditions), B.getIntNTy(Layout.Width));
}

Value *Widener::toConditions(Value *Bits) {
  return B.CreateBitCast(Bits, vectorOf(B.getInt1Ty()));
}

Value *Widener::firstLane() {
  return B.CreateBinaryIntrinsic(Intrinsic::cttz, Mask, B.getTrue());
}

/// \p I with its first operands replaced.
Value *Widener::copyOf(Instruction &I, ArrayRef<Value *> With) {
  Instruction *Copy = I.clone();
  for (auto [Index, Operand] : enumerate(With))
    Copy->setOperand(Index, Operand);
  return B.Insert(Copy);
}

/// A wider integer is linear only if the narrow one does not wrap in the gang.
Value *Widener::emitExtendedBase(CastInst &Extension, Wide &Out) {
  Value *Narrow = base(Extension.getOperand(0));
  uint64_t Stride = Shape[&Extension].Stride;
  auto Extend = [&](Value *V) {
    return B.CreateCast(Extension.getOpcode(), V, Extension.getType());
  };
  auto Wraps = [&](Value *Lowest) {
    uint32_t Span = Stride * (Layout.Width - 1);
    return isa<SExtInst>(Extension)
               ? B.CreateICmpSGT(Lowest, B.getInt32(INT32_MAX - Span))
               : B.CreateICmpUGT(Lowest, B.getInt32(UINT32_MAX - Span));
  };
  if (Stride == 0)
    return Extend(Narrow);
  if (Shape[&Extension].needsLanes()) {
    Out.IsLinear = B.CreateLogicalAnd(Out.IsLinear, B.CreateNot(Wraps(Narrow)));
    return Extend(Narrow);
  }
  // An unsigned `i - 1` wraps in a lane that a test has switched off.
  const auto *Operand = dyn_cast<Instruction>(Extension.getOperand(0));
  Value *Skipped = B.getInt32(0);
  if (isa<ZExtInst>(Extension) && !(Operand && coordinateOf(*Operand)))
    Skipped = B.CreateMul(B.CreateZExtOrTrunc(firstLane(), B.getInt32Ty()),
                          B.getInt32(Stride));
  Value *Lowest = B.CreateAdd(Narrow, Skipped);
  emitSuspicion(Wraps(Lowest));
  return B.CreateSub(Extend(Lowest), Extend(Skipped));
}

void Widener::emitBase(Instruction &I, Wide &Out) {
  if (isa<SelectInst>(I)) {
    Value *Condition = scalar(I.getOperand(0));
    Value *First = I.getOperand(1), *Second = I.getOperand(2);
    bool Fits =
        Shape[First].hasBase() && Shape[First].Stride == Shape[&I].Stride;
    Out.Base = Fits ? B.CreateSelect(Condition, base(First), base(Second))
                    : base(Second);
    Out.IsLinear = B.CreateSelect(
        Condition, Fits ? isLinear(First) : B.getFalse(), isLinear(Second));
    return;
  }
  Out.IsLinear = B.getTrue();
  for (Value *Operand : I.operand_values())
    Out.IsLinear = B.CreateAnd(isLinear(Operand), Out.IsLinear);
  if (isa<SExtInst, ZExtInst>(I)) {
    Out.Base = emitExtendedBase(cast<CastInst>(I), Out);
    return;
  }
  auto Operands = map_to_vector(I.operand_values(), [&](Value *V) {
    return B.CreateBitOrPointerCast(base(V), V->getType());
  });
  Out.Base = takeApart(B, copyOf(I, Operands)).front();

  std::optional<Division> Divides = divisionOf(I);
  uint64_t Span = uint64_t{Shape[I.getOperand(0)].Stride} * (Layout.Width - 1);
  if (!Divides || !Span)
    return;
  // The gang must lie within one multiple of the divisor, far from any sign.
  Type *T = I.getType();
  Value *Divisor =
      Divides->Power ? ConstantInt::get(T, Divides->Power) : Operands[1];
  Value *Last = B.CreateAdd(B.CreateURem(Operands[0], Divisor),
                            ConstantInt::get(T, Span));
  Value *IsSmall = B.CreateICmpULT(
      B.CreateOr(Operands[0], Divisor),
      ConstantInt::get(T, uint64_t{1} << (T->getIntegerBitWidth() - 1)));
  Value *Stays = B.CreateAnd(
      B.CreateICmpULT(Last, Divisor),
      B.CreateIsNotNeg(B.CreateAdd(Operands[0], ConstantInt::get(T, Span))));
  Out.IsLinear =
      B.CreateAnd(Out.IsLinear, B.CreateFreeze(B.CreateAnd(IsSmall, Stays)));
}

/// The uniform terms are added first, which leaves a gather a scalar base.
Values Widener::emitAddress(GetElementPtrInst &Index) {
  Value *Fixed = B.getInt64(0), *Varying = splat(B.getInt64(0));
  auto Add = [&](Value *Term, uint64_t Scale) {
    bool IsUniform = Shape[Term].isUniform();
    Value *&Sum = IsUniform ? Fixed : Varying;
    Value *Number = B.CreateSExtOrTrunc(IsUniform ? base(Term) : vector(Term),
                                        Sum->getType());
    Sum = B.CreateAdd(
        Sum, B.CreateMul(Number, ConstantInt::get(Sum->getType(), Scale)));
  };
  Add(Index.getPointerOperand(), 1);
  for (auto Step = gep_type_begin(Index); Step != gep_type_end(Index); ++Step)
    if (StructType *Struct = Step.getStructTypeOrNull())
      Add(B.getInt64(1),
          Data.getStructLayout(Struct)->getElementOffset(
              cast<ConstantInt>(Step.getOperand())->getZExtValue()));
    else
      Add(Step.getOperand(), Step.getSequentialElementStride(Data));
  return {B.CreateAdd(splat(Fixed), Varying)};
}

Values Widener::emitBitCast(Instruction &Cast) {
  Values From = lanes(Cast.getOperand(0)), Parts;
  SmallVector<Leaf, 2> To = leavesOf(Cast.getType(), Data);
  unsigned FromBits = From.front()->getType()->getScalarSizeInBits();
  unsigned ToBits = To.front().Type->getScalarSizeInBits();
  unsigned Wider = std::max(FromBits, ToBits);
  if (Wider % FromBits || Wider % ToBits)
    return emitLaneByLane(Cast);
  Type *Word = vectorOf(B.getIntNTy(Wider));
  for (size_t Next = 0; Next < From.size();) {
    Value *Bits = Constant::getNullValue(Word);
    for (unsigned Shift = 0; Shift < Wider; Shift += FromBits)
      Bits = B.CreateOr(
          B.CreateShl(
              B.CreateZExt(B.CreateBitCast(From[Next++],
                                           vectorOf(B.getIntNTy(FromBits))),
                           Word),
              Shift),
          Bits);
    for (unsigned Shift = 0; Shift < Wider; Shift += ToBits)
      Parts.push_back(
          B.CreateBitCast(B.CreateTrunc(B.CreateLShr(Bits, Shift),
                                        vectorOf(B.getIntNTy(ToBits))),
                          vectorOf(To.front().Type)));
  }
  return Parts;
}

/// x86 divides no vectors of integers, but doubles give 32 bits exactly.
Values Widener::emitDivision(Instruction &I) {
  if (I.getType()->isVectorTy() || I.getType()->getScalarSizeInBits() > 32)
    return emitLaneByLane(I);
  bool IsSigned =
      I.getOpcode() == Instruction::SDiv || I.getOpcode() == Instruction::SRem;
  Value *X = vector(I.getOperand(0)), *Y = vector(I.getOperand(1));
  auto ToReal = [&](Value *V) {
    return B.CreateCast(IsSigned ? Instruction::SIToFP : Instruction::UIToFP, V,
                        vectorOf(B.getDoubleTy()));
  };
  Value *Quotient =
      B.CreateCast(IsSigned ? Instruction::FPToSI : Instruction::FPToUI,
                   B.CreateFDiv(ToReal(X), ToReal(Y)), X->getType());
  return {divisionOf(I)->IsRemainder ? B.CreateSub(X, B.CreateMul(Quotient, Y))
                                     : Quotient};
}

/// The general way: a loop that runs \p I for each lane of the mask.
Values Widener::emitLaneByLane(Instruction &I) {
  auto InMemory = [&](Type *T) {
    return T->isIntegerTy() ? B.getIntNTy(PowerOf2Ceil(
                                  std::max(8U, T->getIntegerBitWidth())))
                            : T;
  };
  auto *Call = dyn_cast<CallInst>(&I);
  auto Operands = Call ? Call->args() : I.operands();
  SmallVector<AllocaInst *> Inputs, Outputs;
  for (Value *Operand : Operands)
    if (!Shape[Operand].isUniform())
      for (Value *Part : lanes(Operand)) {
        Type *Stored = vectorOf(InMemory(Part->getType()->getScalarType()));
        B.CreateStore(B.CreateZExtOrBitCast(Part, Stored),
                      Inputs.emplace_back(newVariable(Stored)));
      }
  SmallVector<Leaf, 2> Leaves = leavesOf(I.getType(), Data);
  for (Leaf Part : Leaves)
    Outputs.push_back(newVariable(vectorOf(InMemory(Part.Type))));

  BasicBlock *Before = B.GetInsertBlock(), *Body = newBlock();
  B.CreateBr(Body);
  B.SetInsertPoint(Body);
  PHINode *Left = B.CreatePHI(Mask->getType(), 2);
  Left->addIncoming(Mask, Before);
  Value *Lane = B.CreateBinaryIntrinsic(Intrinsic::cttz, Left, B.getTrue());
  auto *Next = Inputs.begin();
  auto Scalars = map_to_vector(Operands, [&](Value *Operand) {
    if (Shape[Operand].isUniform())
      return scalar(Operand);
    auto Parts = map_to_vector(leavesOf(Operand->getType(), Data), [&](Leaf L) {
      Type *Stored = InMemory(L.Type);
      return B.CreateTruncOrBitCast(
          B.CreateLoad(Stored, B.CreateGEP(Stored, *Next++, Lane)), L.Type);
    });
    return putTogether(B, Operand->getType(), Parts);
  });
  Value *Computed = copyOf(I, Scalars);
  if (!Outputs.empty())
    for (auto [Part, Output] : zip_equal(takeApart(B, Computed), Outputs)) {
      Type *Stored = InMemory(Part->getType());
      B.CreateStore(B.CreateZExtOrBitCast(Part, Stored),
                    B.CreateGEP(Stored, Output, Lane));
    }
  Value *Rest = B.CreateAnd(
      Left, B.CreateSub(Left, ConstantInt::get(Left->getType(), 1)));
  Left->addIncoming(Rest, Body);
  BasicBlock *After = newBlock();
  B.CreateCondBr(B.CreateIsNotNull(Rest), Body, After);
  B.SetInsertPoint(After);

  Values Parts;
  for (auto [Part, Output] : zip_equal(Leaves, Outputs))
    Parts.push_back(B.CreateTruncOrBitCast(
        B.CreateLoad(Output->getAllocatedType(), Output), vectorOf(Part.Type)));
  return Parts;
}

Values Widener::emitLanes(Instruction &I) {
  if (auto *Index = dyn_cast<GetElementPtrInst>(&I))
    return I.getType()->isVectorTy() ? emitLaneByLane(I) : emitAddress(*Index);
  if (isa<BitCastInst>(I))
    return emitBitCast(I);
  if (I.isIntDivRem() && !isa<Constant>(I.getOperand(1)))
    return emitDivision(I);

  Values X = lanes(I.getOperand(0));
  SmallVector<Leaf, 2> Leaves = leavesOf(I.getType(), Data);
  Type *Whole = I.getOperand(0)->getType();
  auto Slice = [&](unsigned First) {
    return Values(ArrayRef(X).slice(First, Leaves.size()));
  };
  auto Replace = [&](unsigned First) {
    copy(lanes(I.getOperand(1)), X.begin() + First);
    return X;
  };
  if (auto *Extract = dyn_cast<ExtractValueInst>(&I))
    return Slice(firstLeafOf(Whole, Extract->getIndices(), Data));
  if (auto *Insert = dyn_cast<InsertValueInst>(&I))
    return Replace(firstLeafOf(Whole, Insert->getIndices(), Data));
  if (isa<ExtractElementInst, InsertElementInst>(I)) {
    auto *Place = dyn_cast<ConstantInt>(I.getOperand(I.getNumOperands() - 1));
    if (!Place || Place->uge(X.size()))
      return emitLaneByLane(I);
    return isa<ExtractElementInst>(I) ? Slice(Place->getZExtValue())
                                      : Replace(Place->getZExtValue());
  }
  if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I)) {
    X.append(lanes(I.getOperand(1)));
    return map_to_vector<2>(Shuffle->getShuffleMask(),
                            [&](int From) { return X[std::max(From, 0)]; });
  }
  if (!isa<BinaryOperator, UnaryOperator, CmpInst, CastInst, SelectInst,
           FreezeInst>(I) ||
      I.getOpcode() == Instruction::FRem)
    return emitLaneByLane(I);

  Values Y = I.getNumOperands() > 1 ? lanes(I.getOperand(1)) : Values();
  Values Z = I.getNumOperands() > 2 ? lanes(I.getOperand(2)) : Values();
  if (isa<SelectInst>(I) && !Whole->isVectorTy())
    X.assign(Leaves.size(), Shape[I.getOperand(0)].isUniform()
                                ? scalar(I.getOperand(0))
                                : X.front());
  return map_to_vector<2>(seq(Leaves.size()), [&](size_t N) -> Value * {
    Type *T = vectorOf(Leaves[N].Type);
    if (isa<SelectInst>(I))
      return B.CreateSelect(X[N], Y[N], Z[N]);
    if (auto *Compare = dyn_cast<CmpInst>(&I))
      return B.CreateCmp(Compare->getPredicate(), X[N], Y[N]);
    if (isa<PtrToIntInst, PtrToAddrInst, IntToPtrInst, AddrSpaceCastInst>(I))
      return B.CreateZExtOrTrunc(X[N], T);
    if (auto *Cast = dyn_cast<CastInst>(&I))
      return B.CreateCast(Cast->getOpcode(), X[N], T);
    if (isa<FreezeInst>(I))
      return B.CreateFreeze(X[N]);
    return isa<UnaryOperator>(I) ? B.CreateFNeg(X[N])
                                 : B.CreateNAryOp(I.getOpcode(), {X[N], Y[N]});
  });
}

} // namespace gpuport

// The Widener's calls: coordinates, barriers, collectives and maths.

#include "Lowering/Checks/AccessTraits.h"
#include "Lowering/Counters/LineProbes.h"
#include "Lowering/Finish/ThreadState.h"
#include "Lowering/Warp/Widener.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsX86.h"
#include "llvm/IR/MDBuilder.h"

#include <cmath>

using namespace llvm;

namespace gpuport {

using abi::Collective;
using abi::MeetingData;

Value *Widener::call(StringRef Name, ArrayRef<Value *> Arguments,
                     Type *Returns) {
  if (HasShuffled)
    emitIf(B.CreateLoad(B.getInt1Ty(), HasShuffled), [&] {
      B.callRuntime("warp_shuffled", Effect::Memory, B.getVoidTy(), {});
      B.CreateStore(B.getFalse(), HasShuffled);
    });
  return B.callRuntime(Name, Effect::Memory, Returns ? Returns : B.getVoidTy(),
                       Arguments);
}

Value *Widener::gangLanes() {
  return B.CreateLoad(
      B.getIntNTy(Layout.Width),
      field(Result.getArg(SelfParameter), offsetof(abi::Gang, Lanes)));
}

Widener::Wide Widener::emitCoordinate(Coordinate Which) {
  if (Which > Coordinate::Rank)
    return {loadBlockCoordinate(B, Result.getArg(BlockParameter), Which)};
  static_assert(offsetof(abi::Gang, Rank) == 4 * unsigned(Coordinate::Rank));
  Value *Self = Result.getArg(SelfParameter);
  unsigned Axis = unsigned(Which);
  LoadInst *First = B.CreateLoad(B.getInt32Ty(), field(Self, 4 * Axis));
  constexpr unsigned MostThreads = 1024;
  First->setMetadata(LLVMContext::MD_range,
                     MDBuilder(B.getContext())
                         .createRange(APInt(32, 0), APInt(32, MostThreads)));
  if (Which == Coordinate::Rank || !Layout.SpansRows)
    return {First};
  size_t Each = offsetof(abi::Gang, Indices) + Axis * 4 * abi::WidestGang;
  return {First,
          B.CreateIsNotNull(B.CreateLoad(
              B.getInt32Ty(), field(Self, offsetof(abi::Gang, IsOneRow)))),
          {B.CreateAlignedLoad(vectorOf(B.getInt32Ty()), field(Self, Each),
                               Align(4))}};
}

Widener::Wide Widener::emitBarrier(CallInst &Call) {
  emitSuspicion(B.CreateICmpNE(Mask, gangLanes()));
  bool Counts = !Call.getType()->isVoidTy();
  if (Counts) {
    Value *Votes = toBits(B.CreateIsNotNull(vector(Call.getArgOperand(0))));
    call("warp_vote", {B.CreateZExt(B.CreateAnd(Mask, Votes), B.getInt64Ty())});
  }
  B.barrier();
  if (HasShuffled)
    B.CreateStore(B.getFalse(), HasShuffled);
  return {Counts ? call("warp_votes", {}, B.getInt32Ty()) : nullptr};
}

static bool isShuffle(const Instruction &I) {
  return collectiveOf(I) == Collective::Shuffle ||
         collectiveOf(I) == Collective::WaveShuffle;
}

void Widener::prepareShuffles() {
  if (!hasFeature("avx512f") || none_of(instructions(Source), isShuffle))
    return;
  HasShuffled = Variables.emplace_back(newVariable(B.getInt1Ty()));
  B.CreateStore(B.getFalse(), HasShuffled);
}

/// With AVX-512, a shuffle of a whole, full warp is a few permutations.
Widener::Wide Widener::emitShuffle(CallInst &Call, Collective Which) {
  bool HasMembers = Which == Collective::Shuffle;
  Value *First = Call.getArgOperand(0);
  if (!HasShuffled || (HasMembers && !Shape[First].isUniform()))
    return emitCollective(Call, Which);
  Value *Sources = vector(Call.getArgOperand(HasMembers + 1));
  Value *Full = Constant::getAllOnesValue(Mask->getType());
  Value *IsWhole = B.CreateICmpEQ(
      B.CreateAnd(
          HasMembers ? B.CreateAnd(Mask, scalar(First)) : Mask,
          toBits(B.CreateICmpULT(Sources, splat(B.getInt32(Layout.Width))))),
      Full);
  auto Permute = [&]() -> Values {
    constexpr unsigned Step = 16;
    auto PartOf = [&](Value *Whole, unsigned Start) {
      return B.CreateShuffleVector(Whole, createSequentialMask(Start, Step, 0));
    };
    Value *Given = vector(Call.getArgOperand(HasMembers));
    SmallVector<Value *, 4> Parts;
    for (unsigned To = 0; To < Layout.Width; To += Step) {
      Value *Own = PartOf(Sources, To);
      auto Pick = [&](unsigned From) {
        return B.CreateIntrinsic(
            Intrinsic::x86_avx512_vpermi2var_d_512,
            {PartOf(Given, From), Own, PartOf(Given, From + Step)});
      };
      Parts.push_back(
          Layout.Width == 2 * Step
              ? Pick(0)
              : B.CreateSelect(
                    B.CreateICmpULT(Own,
                                    ConstantInt::get(Own->getType(), 2 * Step)),
                    Pick(0), Pick(2 * Step)));
    }
    B.CreateStore(B.getTrue(), HasShuffled);
    return {concatenateVectors(B, Parts)};
  };
  return {.Lanes = emitChoice(IsWhole, Permute, [&] {
            return emitCollective(Call, Which).Lanes;
          })};
}

Widener::Wide Widener::emitCollective(CallInst &Call, Collective Which) {
  Align Aligned(alignof(MeetingData));
  if (!MeetingScratch) {
    MeetingScratch =
        newVariable(ArrayType::get(B.getInt8Ty(), sizeof(MeetingData)));
    MeetingScratch->setAlignment(Aligned);
  }
  constexpr size_t HalfBytes = sizeof(MeetingData::Members);
  Type *Half = vectorOf(B.getInt32Ty());
  SmallVector<size_t, 4> Fields = {offsetof(MeetingData, Values),
                                   offsetof(MeetingData, Operands),
                                   offsetof(MeetingData, Results)};
  if (Which < Collective::Converge)
    Fields.insert(Fields.begin(), offsetof(MeetingData, Members));
  for (auto [Argument, Offset] : zip(Call.args(), Fields)) {
    Value *Lanes = vector(Argument);
    B.CreateAlignedStore(B.CreateTrunc(Lanes, Half),
                         field(MeetingScratch, Offset), Aligned);
    if (Argument->getType()->isIntegerTy(64))
      B.CreateAlignedStore(B.CreateTrunc(B.CreateLShr(Lanes, 32), Half),
                           field(MeetingScratch, Offset + HalfBytes), Aligned);
  }
  call("warp_meet", {B.getInt32(unsigned(Which)), MeetingScratch, wideMask()});
  if (Call.getType()->isVoidTy())
    return {};

  Type *T = vectorOf(Call.getType());
  auto Load = [&](size_t Offset) {
    Value *Place =
        field(MeetingScratch, offsetof(MeetingData, Results) + Offset);
    return B.CreateZExt(B.CreateAlignedLoad(Half, Place, Aligned), T);
  };
  Value *Lanes = Load(0);
  if (Call.getType()->isIntegerTy(64))
    Lanes = B.CreateOr(Lanes, B.CreateShl(Load(HalfBytes), 32));
  if (Shape[&Call].isUniform())
    return {B.CreateExtractElement(Lanes, firstLane())};
  return {.Lanes = {Lanes}};
}

/// x86 would make these conversions one lane at a time.
static Value *saturate(IRBuilderBase &B, Value *X, Type *To, bool IsSigned) {
  unsigned Bits = To->getScalarSizeInBits();
  auto Limit = [&](double Number) {
    return ConstantFP::get(X->getType(), Number);
  };
  double Past = std::ldexp(1, int(Bits - IsSigned));
  Value *Number = IsSigned ? B.CreateFPToSI(X, To) : B.CreateFPToUI(X, To);
  Number = B.CreateSelect(
      B.CreateFCmpOGE(X, Limit(Past)),
      ConstantInt::get(To, IsSigned ? APInt::getSignedMaxValue(Bits)
                                    : APInt::getMaxValue(Bits)),
      Number);
  if (IsSigned)
    Number = B.CreateSelect(
        B.CreateFCmpOLE(X, Limit(-Past)),
        ConstantInt::get(To, APInt::getSignedMinValue(Bits)), Number);
  return B.CreateSelect(IsSigned ? B.CreateFCmpUNO(X, X)
                                 : B.CreateFCmpULE(X, Limit(0)),
                        Constant::getNullValue(To), Number);
}

Values Widener::emitIntrinsic(CallInst &Call) {
  Intrinsic::ID Id = Call.getIntrinsicID();
  auto StaysScalar = [&](const Use &Argument) {
    return isVectorIntrinsicWithScalarOpAtArg(Id, Argument.getOperandNo(),
                                              nullptr);
  };
  if (!isTriviallyVectorizable(Id) || Call.getType()->isStructTy() ||
      any_of(Call.args(), [&](const Use &Argument) {
        return StaysScalar(Argument) && !Shape[Argument].isUniform();
      }))
    return emitLaneByLane(Call);
  SmallVector<Leaf, 2> Leaves = leavesOf(Call.getType(), Data);
  return map_to_vector<2>(seq(Leaves.size()), [&](size_t N) -> Value * {
    auto Arguments = map_to_vector(Call.args(), [&](Use &Argument) {
      return StaysScalar(Argument) ? scalar(Argument) : lanes(Argument)[N];
    });
    Type *T = vectorOf(Leaves[N].Type);
    if (Id == Intrinsic::fptosi_sat || Id == Intrinsic::fptoui_sat)
      return saturate(B, Arguments[0], T, Id == Intrinsic::fptosi_sat);
    return B.CreateIntrinsic(T, Id, Arguments);
  });
}

Values Widener::emitMathCall(CallInst &Call) {
  Function *Callee = Callees(*Call.getCalledFunction());
  if (!Callee) {
    emitSuspicion(B.getTrue());
    return Call.getType()->isVoidTy() ? Values()
                                      : lanes(PoisonValue::get(Call.getType()));
  }
  SmallVector<Value *> Arguments = {Mask};
  for (Value *Argument : Call.args())
    Arguments.append(lanes(Argument));
  Value *Whole = B.CreateCall(Callee, Arguments);
  return map_to_vector<2>(
      seq(Whole->getType()->getStructNumElements()),
      [&](unsigned N) { return B.CreateExtractValue(Whole, N); });
}

Widener::Wide Widener::emitCall(CallInst &Call) {
  if (std::optional<Coordinate> Which = coordinateOf(Call))
    return emitCoordinate(*Which);
  if (std::optional<Collective> Which = collectiveOf(Call))
    return isShuffle(Call) ? emitShuffle(Call, *Which)
                           : emitCollective(Call, *Which);
  if (effectOf(Call) == Effect::Barrier)
    return emitBarrier(Call);
  if (callsRuntime(Call, lane::Number))
    return {B.getInt64(0)};
  if (callsRuntime(Call, lane::Atomic))
    return {.Lanes = emitAtomic(Call)};
  if (!Call.getCalledFunction()->isDeclaration())
    return {.Lanes = emitMathCall(Call)};

  Value *First = Call.arg_empty() ? nullptr : Call.getArgOperand(0);
  auto HoldsInAny = [&](bool Wanted) {
    if (Shape[First].isUniform())
      return B.CreateICmpEQ(scalar(First), B.getInt1(Wanted));
    Value *Bits = toBits(vector(First));
    return B.CreateIsNotNull(
        B.CreateAnd(Mask, Wanted ? Bits : B.CreateNot(Bits)));
  };
  if (callsRuntime(Call, lane::Check)) {
    emitCheck(Call);
  } else if (callsRuntime(Call, lane::Count)) {
    emitCount(Call);
  } else if (callsRuntime(Call, lane::CopyKinds)) {
    emitCopyKinds(Call);
  } else if (callsRuntime(Call, lane::SuspectIf)) {
    emitSuspicion(HoldsInAny(true));
  } else if (callsRuntime(Call, lane::Clear)) {
    B.CreateMemSet(scalar(First), B.getInt8(0), extentOf(*First),
                   cast<AllocaInst>(First)->getAlign());
  } else if (Shape[&Call].isUniform()) {
    return {copyOf(Call, map_to_vector(Call.args(), [&](Value *Argument) {
                     return scalar(Argument);
                   }))};
  } else if (isLineProbe(Call)) {
    // Some lane goes one way or the other, so each of these sets a true flag.
    copyOf(Call, {HoldsInAny(true)});
    copyOf(Call, {B.CreateNot(HoldsInAny(false))});
  } else {
    return {.Lanes = Call.getIntrinsicID() ? emitIntrinsic(Call)
                                           : emitLaneByLane(Call)};
  }
  return {};
}

} // namespace gpuport

// The AMDGCN intrinsics that look across the wavefront. Most are one exchange,
// in which every lane names the lane that it reads.

#include "Lowering/Instructions/Calls.h"
#include "Lowering/Instructions/Numerics.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace gpuport {
namespace {

constexpr unsigned RowSize = 16;
constexpr unsigned NoLane = ~0u;

/// \p X of the lane \p Source, or \p Fallback or zero if that is not active.
Value *gather(NeutralBuilder &B, Value *X, Value *Source,
              Value *Fallback = nullptr) {
  Type *Word = B.getInt64Ty();
  Fallback = Fallback ? reinterpret(B, Fallback, Word) : B.getInt64(0);
  return B.callRuntime("wave_gather", Effect::Collective, Word,
                       {reinterpret(B, X, Word), Source, Fallback});
}

/// Guards an emitter whose first operand must fit the exchange's 64 bits.
template <CallEmitter Emit>
Value *upTo64Bits(NeutralBuilder &B, const DeviceCall &Call) {
  if (B.module().getDataLayout().getTypeSizeInBits(Call.type()) > 64)
    return unsupportedCall(B, Call.Original, Call.name());
  return Emit(B, Call);
}

/// gather, for a pattern known when compiling: lane L reads SourceOf(L).
Value *gatherByPattern(NeutralBuilder &B, const DeviceCall &Call, Value *X,
                       function_ref<unsigned(unsigned)> SourceOf,
                       Value *Fallback = nullptr) {
  SmallVector<uint8_t, 64> Sources;
  for (unsigned Lane = 0; Lane < Call.Gpu.WarpSize; ++Lane)
    Sources.push_back(SourceOf(Lane));
  Value *Source = B.CreateExtractElement(
      ConstantDataVector::get(B.getContext(), Sources), laneId(B, Call.Gpu));
  return gather(B, X, B.CreateZExt(Source, B.getInt32Ty()), Fallback);
}

Value *laneOfByteAddress(NeutralBuilder &B, const DeviceCall &Call) {
  return B.CreateAnd(B.CreateLShr(Call[0], 2), Call.Gpu.WarpSize - 1);
}

Value *emitBackwardPermute(NeutralBuilder &B, const DeviceCall &Call) {
  return B.callRuntime("wave_shuffle", Effect::Collective, B.getInt32Ty(),
                       {Call[1], laneOfByteAddress(B, Call)});
}

Value *emitForwardPermute(NeutralBuilder &B, const DeviceCall &Call) {
  return B.callRuntime("wave_scatter", Effect::Collective, B.getInt32Ty(),
                       {Call[1], laneOfByteAddress(B, Call)});
}

Value *emitReadLane(NeutralBuilder &B, const DeviceCall &Call) {
  return gather(B, Call[0], B.CreateAnd(Call[1], Call.Gpu.WarpSize - 1));
}

Value *emitReadFirstLane(NeutralBuilder &B, const DeviceCall &Call) {
  return B.callRuntime("wave_first", Effect::Collective, B.getInt64Ty(),
                       {reinterpret(B, Call[0], B.getInt64Ty())});
}

Value *emitWriteLane(NeutralBuilder &B, const DeviceCall &Call) {
  Value *Chosen = B.CreateAnd(Call[1], Call.Gpu.WarpSize - 1);
  return B.CreateSelect(B.CreateICmpEQ(Chosen, laneId(B, Call.Gpu)), Call[0],
                        Call[2]);
}

/// Two bits of \p Selectors for each lane of a group of four.
unsigned quadPermute(unsigned Selectors, unsigned Lane) {
  return (Lane & ~3u) | ((Selectors >> 2 * (Lane & 3)) & 3);
}

Value *emitSwizzle(NeutralBuilder &B, const DeviceCall &Call) {
  unsigned Pattern = Call.immediate(1);
  constexpr unsigned QuadMode = 0x8000, RotateAndFftModes = 0xc000;
  if (Pattern >= RotateAndFftModes)
    return unsupportedCall(B, Call.Original,
                           "ds_swizzle's rotate and FFT modes");
  return gatherByPattern(B, Call, Call[0], [&](unsigned Lane) {
    if (Pattern & QuadMode)
      return quadPermute(Pattern, Lane);
    unsigned Within = ((Lane & Pattern) | Pattern >> 5) ^ Pattern >> 10;
    return (Lane & 32) | (Within & 31);
  });
}

/// The lane that \p Lane reads under a data-parallel primitive's \p Control.
unsigned dppSource(unsigned Control, unsigned Lane) {
  if (Control < 0x100)
    return quadPermute(Control, Lane);
  unsigned Column = Lane % RowSize, Row = Lane - Column, N = Control % RowSize;
  switch (Control - N) {
  case 0x100: // row_shl
    return Column + N < RowSize ? Lane + N : NoLane;
  case 0x110: // row_shr
    return Column >= N ? Lane - N : NoLane;
  case 0x120: // row_ror
    return Row + (Column - N) % RowSize;
  case 0x150: // row_share, row_newbcast
    return Row + N;
  case 0x160: // row_xmask
    return Lane ^ N;
  default:
    break;
  }
  switch (Control) {
  case 0x130: // wave_shl
    return Lane + 1;
  case 0x134: // wave_rol
    return (Lane + 1) % 64;
  case 0x138: // wave_shr
    return Lane - 1;
  case 0x13c: // wave_ror
    return (Lane - 1) % 64;
  case 0x140: // row_mirror
    return Lane ^ 15;
  case 0x141: // row_half_mirror
    return Lane ^ 7;
  case 0x142: // row_bcast15
    return Row - 1;
  case 0x143: // row_bcast31
    return Lane >= 32 ? 31 : NoLane;
  default:
    return NoLane;
  }
}

/// update.dpp, or mov.dpp, which lacks the first operand: the old value.
Value *emitDpp(NeutralBuilder &B, const DeviceCall &Call) {
  unsigned First = Call.name().contains("update");
  Value *Zero = Constant::getNullValue(Call.type());
  Value *Old = First && !isa<UndefValue>(Call[0]) ? Call[0] : Zero;
  unsigned Control = Call.immediate(First + 1);
  Value *Read = gatherByPattern(
      B, Call, Call[First],
      [&](unsigned Lane) { return dppSource(Control, Lane); },
      Call.immediate(First + 4) ? Zero : Old);

  uint64_t Written = 0;
  for (unsigned Lane = 0; Lane < Call.Gpu.WarpSize; ++Lane)
    Written |= (Call.immediate(First + 2) >> Lane / RowSize &
                Call.immediate(First + 3) >> Lane / 4 % 4 & 1)
               << Lane;
  Value *Lane = B.CreateZExt(laneId(B, Call.Gpu), B.getInt64Ty());
  Value *Writes =
      B.CreateTrunc(B.CreateLShr(B.getInt64(Written), Lane), B.getInt1Ty());
  return B.CreateSelect(Writes, reinterpret(B, Read, Call.type()), Old);
}

Value *emitDpp8(NeutralBuilder &B, const DeviceCall &Call) {
  return gatherByPattern(B, Call, Call[0], [&](unsigned Lane) -> unsigned {
    return (Lane & ~7u) | (Call.immediate(1) >> 3 * (Lane & 7) & 7);
  });
}

/// Each lane picks by four bits from its own row, or with x16 from the other.
Value *emitPermuteRows(NeutralBuilder &B, const DeviceCall &Call) {
  Value *Lane = laneId(B, Call.Gpu);
  Value *Selectors =
      B.CreateSelect(B.CreateIsNull(B.CreateAnd(Lane, 8)), Call[2], Call[3]);
  Value *Column =
      B.CreateAnd(B.CreateLShr(Selectors, B.CreateShl(B.CreateAnd(Lane, 7), 2)),
                  RowSize - 1);
  Value *Row = B.CreateXor(B.CreateAnd(Lane, ~(RowSize - 1)),
                           Call.name().contains("x16") ? RowSize : 0);
  bool KeepsOld = !Call.immediate(5) && !isa<UndefValue>(Call[0]);
  return gather(B, Call[1], B.CreateOr(Row, Column),
                KeepsOld ? Call[0] : nullptr);
}

/// Adds how many of the mask's lanes are below this one, in one half of 64.
Value *emitCountBelow(NeutralBuilder &B, const DeviceCall &Call) {
  Value *Lane = laneId(B, Call.Gpu);
  bool High = Call.name().ends_with("hi");
  Value *Count;
  if (Call[0] == B.getInt32(~0u)) {
    // The lane's own number, in a form that the optimiser sees through.
    Count = B.CreateBinaryIntrinsic(
        High ? Intrinsic::usub_sat : Intrinsic::umin, Lane, B.getInt32(32));
  } else {
    Value *Below = B.CreateNot(
        B.CreateShl(B.getInt64(~0ull), B.CreateZExt(Lane, B.getInt64Ty())));
    Below = B.CreateTrunc(B.CreateLShr(Below, High ? 32 : 0), B.getInt32Ty());
    Count =
        B.CreateUnaryIntrinsic(Intrinsic::ctpop, B.CreateAnd(Below, Call[0]));
  }
  return B.CreateAdd(Call[1], Count);
}

Value *emitCompareBallot(NeutralBuilder &B, const DeviceCall &Call) {
  auto Predicate = CmpInst::Predicate(Call.immediate(2));
  bool Valid = Call[0]->getType()->isFloatingPointTy()
                   ? CmpInst::isFPPredicate(Predicate)
                   : CmpInst::isIntPredicate(Predicate);
  if (!Valid)
    return unsupportedCall(B, Call.Original, Call.name());
  return convergedBallot(B, B.CreateCmp(Predicate, Call[0], Call[1]));
}

Value *meetWave(NeutralBuilder &B) {
  return B.callRuntime("wave_barrier", Effect::Collective, B.getVoidTy(), {});
}

constexpr CallRule Rules[] = {
    {"llvm.amdgcn.wave.barrier",
     [](NeutralBuilder &B, const DeviceCall &) { return meetWave(B); }},
    {"llvm.amdgcn.ballot.*",
     [](NeutralBuilder &B, const DeviceCall &Call) {
       return convergedBallot(B, Call[0]);
     }},
    {"llvm.amdgcn.[if]cmp.*", emitCompareBallot},
    {"llvm.amdgcn.mbcnt.{lo,hi}", emitCountBelow},
    {"llvm.amdgcn.ds.bpermute", emitBackwardPermute},
    {"llvm.amdgcn.ds.permute", emitForwardPermute},
    {"llvm.amdgcn.ds.swizzle", emitSwizzle},
    {"llvm.amdgcn.readlane.*", upTo64Bits<emitReadLane>},
    {"llvm.amdgcn.readfirstlane.*", upTo64Bits<emitReadFirstLane>},
    {"llvm.amdgcn.writelane.*", emitWriteLane},
    {"llvm.amdgcn.{update,mov}.dpp.*", upTo64Bits<emitDpp>},
    {"llvm.amdgcn.mov.dpp8.*", upTo64Bits<emitDpp8>},
    {"llvm.amdgcn.permlane{,x}16.[if]??", emitPermuteRows},
};

bool isBarrier(const Instruction *I) {
  const auto *Call = dyn_cast_or_null<IntrinsicInst>(I);
  return Call && (Call->getIntrinsicID() == Intrinsic::amdgcn_s_barrier ||
                  Call->getIntrinsicID() == Intrinsic::amdgcn_wave_barrier);
}

} // namespace

ArrayRef<CallRule> amdgcnWaveRules() { return Rules; }

void meetAtFences(Function &F) {
  for (Instruction &I : instructions(F))
    if (isa<FenceInst>(I) && !isBarrier(I.getPrevNode()) &&
        !isBarrier(I.getNextNode())) {
      NeutralBuilder B(&I);
      meetWave(B);
    }
}

} // namespace gpuport

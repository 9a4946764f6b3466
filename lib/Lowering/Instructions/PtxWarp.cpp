// PTX's collectives, barriers and special registers.

#include "Lowering/Instructions/Calls.h"
#include "Lowering/Instructions/Ptx.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace gpuport {
namespace {

Value *activeMask(NeutralBuilder &B) {
  return B.CreateTrunc(convergedBallot(B, B.getTrue()), B.getInt32Ty());
}

/// The lanes that take part: source \p N, or before Volta whoever is there.
Value *takeMask(NeutralBuilder &B, PtxInstruction &I, unsigned N) {
  return I.take("sync") ? I.word(N) : activeMask(B);
}

Value *collective(NeutralBuilder &B, StringRef Name,
                  ArrayRef<Value *> Arguments) {
  return B.callRuntime(Name, Effect::Collective, B.getInt32Ty(), Arguments);
}

Value *ballot(NeutralBuilder &B, Value *Mask, Value *Vote) {
  return collective(B, "ballot", {Mask, B.CreateZExt(Vote, B.getInt32Ty())});
}

Value *matchAll(NeutralBuilder &B, Value *Mask, Value *X) {
  return collective(B, "match_all", {Mask, B.CreateZExt(X, B.getInt64Ty())});
}

/// The third source holds the last lane of a segment and, from bit 8, which
/// bits of a lane's number tell its segment. A lane that would read beyond its
/// segment reads itself.
Value *emitShuffle(NeutralBuilder &B, PtxInstruction &I) {
  I.takeOne({"b32", "f32"});
  Value *Lane = laneId(B, I.Context.Gpu);
  Value *Operand = B.CreateAnd(I.word(1), 31);
  Value *SegmentBits = B.CreateAnd(B.CreateLShr(I.word(2), 8), 31);
  Value *Within = B.CreateXor(SegmentBits, 31);
  Value *First = B.CreateAnd(Lane, SegmentBits);
  Value *Bound = B.CreateOr(First, B.CreateAnd(I.word(2), Within));

  enum { Up, Down, Butterfly, Index };
  unsigned Mode = I.takeOne({"up", "down", "bfly", "idx"});
  Value *Source = Mode == Up     ? B.CreateSub(Lane, Operand)
                  : Mode == Down ? B.CreateAdd(Lane, Operand)
                  : Mode == Butterfly
                      ? B.CreateXor(Lane, Operand)
                      : B.CreateOr(First, B.CreateAnd(Operand, Within));
  Value *Inside = Mode == Up ? B.CreateICmpSGE(Source, Bound)
                             : B.CreateICmpSLE(Source, Bound);
  return I.tuple({collective(B, "shuffle",
                             {takeMask(B, I, 3), I.word(0),
                              B.CreateSelect(Inside, Source, Lane)}),
                  Inside});
}

Value *emitVote(NeutralBuilder &B, PtxInstruction &I) {
  I.takeOne({"pred", "b32"});
  Value *Vote = I.predicate(0), *Mask = takeMask(B, I, 1);
  if (I.take("all"))
    return B.CreateIsNull(ballot(B, Mask, B.CreateNot(Vote)));
  if (I.take("any"))
    return B.CreateIsNotNull(ballot(B, Mask, Vote));
  if (I.take("uni"))
    return B.CreateIsNotNull(matchAll(B, Mask, Vote));
  I.takeOne({"ballot"});
  return ballot(B, Mask, Vote);
}

Value *emitMatch(NeutralBuilder &B, PtxInstruction &I) {
  Value *X = I.source(0, B.getIntNTy(32 << I.takeOne({"b32", "b64"})));
  Value *Mask = takeMask(B, I, 1);
  if (I.takeOne({"all", "any"}))
    return collective(B, "match_any", {Mask, B.CreateZExt(X, B.getInt64Ty())});
  Value *Lanes = matchAll(B, Mask, X);
  return I.tuple({Lanes, B.CreateIsNotNull(Lanes)});
}

Value *emitReduce(NeutralBuilder &B, PtxInstruction &I) {
  using enum abi::Reduction;
  bool Signed = I.takeOne({"s32", "u32", "b32"}) == 0;
  abi::Reduction Operations[] = {Add,
                                 And,
                                 Or,
                                 Xor,
                                 Signed ? SignedMin : UnsignedMin,
                                 Signed ? SignedMax : UnsignedMax};
  abi::Reduction Operation =
      Operations[I.takeOne({"add", "and", "or", "xor", "min", "max"})];
  return collective(
      B, "reduce",
      {takeMask(B, I, 1), I.word(0), B.getInt32(unsigned(Operation))});
}

Value *emitActiveMask(NeutralBuilder &B, PtxInstruction &I) {
  I.takeOne({"b32"});
  return activeMask(B);
}

Value *emitElect(NeutralBuilder &B, PtxInstruction &I) {
  Value *Present = ballot(B, takeMask(B, I, 0), B.getTrue());
  Value *Leader =
      B.CreateBinaryIntrinsic(Intrinsic::cttz, Present, B.getFalse());
  return I.tuple({Leader, B.CreateICmpEQ(Leader, laneId(B, I.Context.Gpu))});
}

Value *emitWarpBarrier(NeutralBuilder &B, PtxInstruction &I) {
  return B.callRuntime("sync_warp", Effect::Collective, B.getVoidTy(),
                       {I.word(0)});
}

/// Takes a barrier's number and count. The whole block cannot wait at two
/// barriers at once, so the number does not matter.
void takeWholeBlock(NeutralBuilder &B, PtxInstruction &I, bool HasCount) {
  I.take("aligned");
  I.word(0);
  if (HasCount)
    I.require(B.CreateICmpUGE(I.word(1), threadsInBlock(B)),
              "a barrier for part of a block");
}

Value *emitBarrier(NeutralBuilder &B, PtxInstruction &I) {
  takeWholeBlock(B, I, I.sourceCount() > 1);
  B.barrier();
  return nullptr;
}

Value *emitVotingBarrier(NeutralBuilder &B, PtxInstruction &I) {
  bool HasCount = I.sourceCount() > 2;
  takeWholeBlock(B, I, HasCount);
  I.takeOne({"pred", "u32"});
  Value *Vote = I.predicate(1 + HasCount);
  if (I.take("popc"))
    return B.countingBarrier(Vote);
  return I.takeOne({"or", "and"}) ? barrierAll(B, Vote) : barrierAny(B, Vote);
}

Value *emitSleep(NeutralBuilder &B, PtxInstruction &I) {
  I.takeOne({"u32"});
  I.word(0);
  B.pause();
  return nullptr;
}

Value *emitTrap(NeutralBuilder &B, PtxInstruction &) { return trap(B); }

/// As a collective, it makes its kernel run thread by thread.
Value *emitExit(NeutralBuilder &B, PtxInstruction &) {
  return B.callRuntime("exit", Effect::Collective, B.getVoidTy(), {});
}

constexpr PtxRule Rules[] = {
    {"shfl", emitShuffle},
    {"vote", emitVote},
    {"match", emitMatch},
    {"redux", emitReduce},
    {"activemask", emitActiveMask},
    {"elect", emitElect},
    {"bar.warp.sync", emitWarpBarrier, NoDestination},
    {"bar.sync", emitBarrier, NoDestination},
    {"bar.cta.sync", emitBarrier, NoDestination},
    {"barrier.sync", emitBarrier, NoDestination},
    {"barrier.cta.sync", emitBarrier, NoDestination},
    {"bar.red", emitVotingBarrier},
    {"bar.cta.red", emitVotingBarrier},
    {"barrier.red", emitVotingBarrier},
    {"barrier.cta.red", emitVotingBarrier},
    {"nanosleep", emitSleep, NoDestination},
    {"exit", emitExit, NoDestination},
    {"trap", emitTrap, NoDestination},
    {"brkpt", emitTrap, NoDestination},
};

Value *readCoordinate(NeutralBuilder &B, StringRef Name) {
  auto [Vector, Axis] = Name.split('.');
  auto X = StringSwitch<std::optional<Coordinate>>(Vector)
               .Case("tid", Coordinate::ThreadX)
               .Case("ntid", Coordinate::BlockSizeX)
               .Case("ctaid", Coordinate::BlockX)
               .Case("nctaid", Coordinate::GridSizeX)
               .Default(std::nullopt);
  if (!X || !is_contained({"x", "y", "z"}, Axis))
    return nullptr;
  return B.coordinate(Coordinate(unsigned(*X) + Axis.front() - 'x'));
}

Value *readLaneMask(NeutralBuilder &B, StringRef Relation, const Target &Gpu) {
  auto From = [&](uint32_t Bits) {
    return B.CreateShl(B.getInt32(Bits), laneId(B, Gpu));
  };
  if (Relation == "eq")
    return From(1);
  if (Relation == "ge" || Relation == "gt")
    return From(Relation == "ge" ? ~0u : ~1u);
  if (Relation == "lt" || Relation == "le")
    return B.CreateNot(From(Relation == "lt" ? ~0u : ~1u));
  return nullptr;
}

/// The shared memory that the driver keeps for tiles of several warps.
Value *reservedSharedMemory(NeutralBuilder &B) {
  constexpr StringLiteral Name = "cooperative_groups_scratch";
  constexpr unsigned Bytes = 288, SharedAddressSpace = 3;
  Type *Ty = ArrayType::get(B.getInt8Ty(), Bytes);
  return B.module().getOrInsertGlobal(Name, Ty, [&] {
    return new GlobalVariable(B.module(), Ty, /*isConstant=*/false,
                              GlobalValue::InternalLinkage, UndefValue::get(Ty),
                              Name, nullptr, GlobalValue::NotThreadLocal,
                              SharedAddressSpace);
  });
}

} // namespace

ArrayRef<PtxRule> ptxWarpRules() { return Rules; }

Value *readSpecialRegister(NeutralBuilder &B, StringRef Name,
                           const Target &Gpu) {
  if (Name.consume_front("lanemask_") || Name.consume_front("lanemask."))
    return readLaneMask(B, Name, Gpu);
  if (Name == "laneid")
    return laneId(B, Gpu);
  if (Name == "warpid")
    return B.CreateUDiv(B.coordinate(Coordinate::Rank),
                        B.getInt32(Gpu.WarpSize));
  if (Name == "nwarpid")
    return B.getInt32(Gpu.MaxThreadsPerMultiprocessor / Gpu.WarpSize);
  if (Name == "warpsize" || Name == "WARP_SZ")
    return B.getInt32(Gpu.WarpSize);
  if (Name == "smid")
    return multiprocessorId(B, Gpu);
  if (Name == "nsmid")
    return B.getInt32(Gpu.Multiprocessors);
  if (Name == "reserved_smem_offset_1")
    return reservedSharedMemory(B);
  if (Name == "dynamic_smem_size")
    return B.coordinate(Coordinate::DynamicSharedBytes);
  if (is_contained({"clock", "clock64", "globaltimer", "globaltimer_lo",
                    "globaltimer.lo"},
                   Name))
    return readClock(B);
  // The address of a cooperative launch's workspace. The headers only test it,
  // once their grid barrier is replaced.
  if (Name == "envreg1" || Name == "envreg2")
    return B.coordinate(Coordinate::Cooperative);
  return readCoordinate(B, Name);
}

} // namespace gpuport

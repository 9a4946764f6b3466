// PTX's asynchronous copies, and the barriers in memory that wait for them.
// A copy happens at once, which is one of the moments the hardware may choose.

#include "Lowering/Instructions/Ptx.h"

using namespace llvm;

namespace gpuport {
namespace {

// A barrier is a sum of these units, so that every change is one atomic add and
// the race checker sees it order the threads. Bytes may be counted before they
// are expected, which the bias keeps from borrowing.
constexpr uint64_t PendingArrival = 1, PendingByte = uint64_t{1} << 20;
constexpr uint64_t Bias = uint64_t{1} << 41, ExpectedArrival = Bias << 1;
constexpr unsigned PhaseBit = 63;
constexpr uint64_t CountMask = PendingByte - 1;

/// The barrier at source \p N. A cluster here is always a single block.
Value *takeBarrier(PtxInstruction &I, unsigned N = 0) {
  I.ignore({"b64", "cta", "cluster", "release", "acquire", "relaxed"});
  return I.address(
      N, I.takeAny({"shared", "shared::cta", "shared::cluster"}).has_value());
}

Value *times(NeutralBuilder &B, Value *Count, uint64_t Unit) {
  return B.CreateMul(B.CreateZExt(Count, B.getInt64Ty()), B.getInt64(Unit));
}

/// Adds \p Change, and starts the next phase if nothing is then pending. Gives
/// the state from before.
Value *update(NeutralBuilder &B, Value *Barrier, Value *Change) {
  auto Add = [&](Value *Amount) {
    return B.CreateAtomicRMW(AtomicRMWInst::Add, Barrier, Amount, Align(8),
                             AtomicOrdering::AcquireRelease,
                             B.getContext().getOrInsertSyncScopeID("block"));
  };
  Value *Before = Add(Change), *After = B.CreateAdd(Before, Change);
  Value *Complete =
      B.CreateICmpEQ(B.CreateAnd(After, ExpectedArrival - 1), B.getInt64(Bias));
  Value *Expected =
      B.CreateAnd(B.CreateUDiv(After, B.getInt64(ExpectedArrival)), CountMask);
  Add(B.CreateSelect(Complete, B.CreateOr(Expected, uint64_t{1} << PhaseBit),
                     B.getInt64(0)));
  return Before;
}

Value *emitInit(NeutralBuilder &B, PtxInstruction &I) {
  Value *State =
      B.CreateOr(times(B, I.word(1), ExpectedArrival + PendingArrival), Bias);
  return B.CreateStore(State, takeBarrier(I));
}

Value *emitArrive(NeutralBuilder &B, PtxInstruction &I) {
  I.take("noComplete");
  bool ExpectsBytes = I.take("expect_tx");
  Value *Count =
      I.sourceCount() > 1 && !ExpectsBytes ? I.word(1) : B.getInt32(1);
  Value *Change = times(
      B, Count,
      -(PendingArrival + (I.Name.ends_with("drop") ? ExpectedArrival : 0)));
  if (ExpectsBytes)
    Change = B.CreateAdd(Change, times(B, I.word(1), PendingByte));
  return update(B, takeBarrier(I), Change);
}

template <uint64_t Unit>
Value *emitCountBytes(NeutralBuilder &B, PtxInstruction &I) {
  Value *Change = times(B, I.word(1), Unit);
  return update(B, takeBarrier(I), Change);
}

/// Whether the phase of a state, or of a parity, is over.
Value *emitTestWait(NeutralBuilder &B, PtxInstruction &I) {
  Value *Phase = I.take("parity") ? B.CreateTrunc(I.word(1), B.getInt1Ty())
                                  : B.CreateIsNeg(I.source(1, B.getInt64Ty()));
  if (I.sourceCount() > 2)
    I.word(2); // How long it may wait.
  LoadInst *State =
      B.CreateAlignedLoad(B.getInt64Ty(), takeBarrier(I), Align(8));
  State->setAtomic(AtomicOrdering::Acquire,
                   B.getContext().getOrInsertSyncScopeID("block"));
  return B.CreateXor(B.CreateIsNeg(State), Phase);
}

Value *emitPendingCount(NeutralBuilder &B, PtxInstruction &I) {
  I.take("b64");
  return B.CreateAnd(I.source(0, B.getInt64Ty()), CountMask);
}

/// Without .noinc, it first adds the arrival that it then makes.
Value *emitCopiesArrive(NeutralBuilder &B, PtxInstruction &I) {
  Value *Change = B.getInt64(I.take("noinc") ? -PendingArrival : 0);
  return update(B, takeBarrier(I), Change);
}

Value *emitCopy(NeutralBuilder &B, PtxInstruction &I) {
  I.takeOne({"ca", "cg"});
  I.takeOne({"shared", "shared::cta"});
  I.takeOne({"global"});
  I.ignore({"L2::"});
  Value *To = I.address(0, true), *From = I.address(1, false);
  uint64_t Bytes = I.immediate(2);
  if (!is_contained({4u, 8u, 16u}, Bytes))
    return I.reject();
  Align Alignment(Bytes);
  Value *Whole = B.getInt32(Bytes), *Read = Whole;
  if (I.sourceCount() > 3) {
    // How many bytes to read, or whether to read none. The rest become zero.
    Value *Given = I.operand(3).Parts.front();
    Read = Given->getType()->isIntegerTy(1)
               ? B.CreateSelect(Given, B.getInt32(0), Whole)
               : I.word(3);
  }
  if (Read != Whole)
    B.CreateMemSet(To, B.getInt8(0), Bytes, Alignment);
  return B.CreateMemCpy(To, Alignment, From, Alignment, Read);
}

/// The spaces are named destination first. Copies of tensors are not modelled.
Value *emitBulkCopy(NeutralBuilder &B, PtxInstruction &I) {
  auto TakeAddress = [&](unsigned N) {
    return I.address(N,
                     I.takeOne({"global", "shared::cta", "shared::cluster"}));
  };
  Value *To = TakeAddress(0), *From = TakeAddress(1), *Bytes = I.word(2);
  Value *Copy = B.CreateMemCpy(To, Align(16), From, Align(16), Bytes);
  if (I.takeOne({"bulk_group", "mbarrier::complete_tx::bytes"}))
    update(B, I.address(3, true), times(B, Bytes, -PendingByte));
  return Copy;
}

constexpr PtxRule Rules[] = {
    {"mbarrier.init", emitInit, NoDestination},
    {"mbarrier.inval", emitNothing, NoDestination},
    {"mbarrier.arrive", emitArrive},
    {"mbarrier.arrive_drop", emitArrive},
    {"mbarrier.expect_tx", emitCountBytes<PendingByte>, NoDestination},
    {"mbarrier.complete_tx", emitCountBytes<-PendingByte>, NoDestination},
    {"mbarrier.test_wait", emitTestWait},
    {"mbarrier.try_wait", emitTestWait},
    {"mbarrier.pending_count", emitPendingCount},
    {"cp.async", emitCopy, NoDestination},
    {"cp.async.mbarrier.arrive", emitCopiesArrive, NoDestination},
    {"cp.async.commit_group", emitNothing, NoDestination},
    {"cp.async.wait_group", emitNothing, NoDestination},
    {"cp.async.wait_all", emitNothing, NoDestination},
    {"cp.async.bulk", emitBulkCopy, NoDestination},
    {"cp.async.bulk.commit_group", emitNothing, NoDestination},
    {"cp.async.bulk.wait_group", emitNothing, NoDestination},
    {"cp.async.bulk.prefetch", emitNothing, NoDestination},
    {"fence.proxy", emitNothing, NoDestination},
    {"fence.mbarrier_init", emitNothing, NoDestination},
};

} // namespace

ArrayRef<PtxRule> ptxAsyncRules() { return Rules; }

} // namespace gpuport

#include "Lowering/Host/HostChecks.h"

#include "Lowering/Common/MemoryAccess.h"
#include "Lowering/Common/Neutral.h"
#include "Lowering/Prepare/Retarget.h"
#include "Runtime/Core/HostWindows.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace gpuport {
namespace {

/// Whether the memory at \p Object may be the runtime's, as an i1.
Value *isWatched(Value *Object, Instruction &Access) {
  IRBuilder<> B(&Access);
  if (auto *Definition = dyn_cast<Instruction>(Object);
      Definition && !Definition->isTerminator())
    B.SetInsertPoint(*Definition->getInsertionPointAfterDef());
  else if (!Definition)
    B.SetInsertPointPastAllocas(Access.getFunction());
  Constant *Ranges = Access.getModule()->getOrInsertGlobal(
      "__gpuport_watched", ArrayType::get(B.getInt64Ty(), 4));
  auto Word = [&](unsigned Index) {
    return B.CreateLoad(B.getInt64Ty(),
                        B.CreateConstGEP1_64(B.getInt64Ty(), Ranges, Index));
  };
  Value *Address = B.CreatePtrToInt(Object, B.getInt64Ty());
  Value *Inside = B.getFalse();
  for (unsigned Range : {0, 2}) {
    Value *Offset = B.CreateSub(Address, Word(Range));
    Inside = B.CreateOr(B.CreateICmpULT(Offset, Word(Range + 1)), Inside);
  }
  return Inside;
}

bool isHostsOwn(const Value *Object) {
  return isa<AllocaInst>(Object) ||
         (isa<Constant>(Object) &&
          !Object->getName().starts_with(DevicePrefix));
}

/// HostWindow::isOpenOn.
Value *isWindowOpen(IRBuilder<> &B, unsigned Window, Value *Address,
                    Value *Bytes) {
  Module &M = *B.GetInsertBlock()->getModule();
  Value *Windows = B.CreateThreadLocalAddress(
      runtimeThreadLocal(M, "__gpuport_host_windows"));
  auto Field = [&](size_t Offset) {
    return B.CreateLoad(
        B.getInt64Ty(),
        B.CreatePtrAdd(Windows,
                       B.getInt64(Window * sizeof(rt::HostWindow) + Offset)));
  };
  Value *Offset = B.CreateSub(B.CreatePtrToInt(Address, B.getInt64Ty()),
                              Field(offsetof(rt::HostWindow, Start)));
  Value *Room = B.CreateBinaryIntrinsic(
      Intrinsic::usub_sat, Field(offsetof(rt::HostWindow, Size)), Offset);
  Value *Fits = B.CreateICmpULE(Bytes, Room);
  Value *Epoch =
      B.CreateLoad(B.getInt64Ty(),
                   M.getOrInsertGlobal("__gpuport_host_epoch", B.getInt64Ty()));
  return B.CreateAnd(
      Fits, B.CreateICmpEQ(Field(offsetof(rt::HostWindow, Epoch)), Epoch));
}

struct CheckedAccess {
  MemoryAccess Access;
  Constant *Site;
  bool IsInLoop;
};

SmallVector<CheckedAccess> accessesToCheck(Function &F, SiteTable &Sites) {
  SmallPtrSet<const BasicBlock *, 16> InLoops;
  for (auto Group = scc_begin(&F); !Group.isAtEnd(); ++Group)
    if (Group.hasCycle())
      InLoops.insert_range(*Group);
  SmallVector<CheckedAccess> Accesses;
  for (Instruction &I : instructions(F))
    for (const MemoryAccess &Access : accessesOf(I))
      if (!isHostsOwn(getUnderlyingObject(Access.pointer())) &&
          Sites.userLocation(I))
        Accesses.push_back(
            {Access, Sites.pointer(I), InLoops.contains(I.getParent())});
  return Accesses;
}

/// \p Arrays counts those of the module, which take the windows in turn.
void insertChecks(Function &F, SiteTable &Sites, unsigned &Arrays) {
  struct Array {
    Value *Watched = nullptr;
    unsigned FirstWindow = 0;
  };
  // An array is tested once, where its pointer is made.
  DenseMap<Value *, Array> Tested;
  MDNode *Unlikely = MDBuilder(F.getContext()).createUnlikelyBranchWeights();
  for (auto &[Access, Site, IsInLoop] : accessesToCheck(F, Sites)) {
    Instruction &I = Access.instruction();
    Value *Object = getUnderlyingObject(Access.pointer());
    Array &Known = Tested[Object];
    if (!Known.Watched)
      Known.FirstWindow = 2 * Arrays++ % rt::HostWindowCount;
    if (!Known.Watched || isa<InvokeInst>(Object))
      Known.Watched = isWatched(Object, I);
    unsigned Window = Known.FirstWindow + Access.Writes;
    NeutralBuilder B(
        SplitBlockAndInsertIfThen(Known.Watched, &I, false, Unlikely));
    Value *Bytes = B.CreateZExt(Access.Size, B.getInt64Ty());
    // Elsewhere, the runtime's own test of the window is fast enough.
    if (IsInLoop)
      B.SetInsertPoint(SplitBlockAndInsertIfElse(
          isWindowOpen(B, Window, Access.pointer(), Bytes), B.GetInsertPoint(),
          false, MDBuilder(F.getContext()).createLikelyBranchWeights()));
    B.callRuntime("host_access", Effect::Memory, B.getVoidTy(),
                  {Access.pointer(), Bytes, B.getInt32(Window), Site});
  }
}

} // namespace

void insertHostChecks(Module &Host, SiteTable &Sites) {
  unsigned Arrays = 0;
  for (Function &F : Host)
    if (!F.isDeclaration())
      insertChecks(F, Sites, Arrays);
}

} // namespace gpuport

// The shadows of memory, shuffles and control.

#include "Lowering/Checks/AccessTraits.h"
#include "Lowering/Proof/Facts.h"
#include "Lowering/Proof/Forking.h"
#include "Lowering/Proof/Shadower.h"
#include "Runtime/Proof/Shadow.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gpuport {

using proof::Obstacle;
using proof::Sort;

/// The launch cannot be followed if \p V turns out to depend on data.
void Shadower::require(Obstacle Why, Value *V) {
  for (Words Held : Made.lookup(V)) {
    MayMeetObstacle = true;
    B.callRuntime(
        "trace_require", Effect::Memory, B.getVoidTy(),
        {Sites.pointer(*Present), B.getInt32(uint32_t(Why)), Held.Tag});
  }
}

void Shadower::giveUp(Obstacle Why) {
  MayMeetObstacle = true;
  B.callRuntime(
      "trace_require", Effect::Memory, B.getVoidTy(),
      {Sites.pointer(*Present), B.getInt32(uint32_t(Why)), B.getInt64(1)});
}

Value *Shadower::addressOf(Value *Pointer, uint64_t Offset) {
  return B.CreateConstGEP1_64(B.getInt8Ty(), Pointer, Offset);
}

/// Bools in a vector share their bytes.
static bool fitsMemory(Type *T) {
  return !T->isVectorTy() || T->getScalarSizeInBits() >= 8;
}

void Shadower::shadowLoad(LoadInst &Load) {
  if (isFixedMemory(Load.getPointerOperand()))
    return;
  if (!hasSorts(Load.getType()) || !fitsMemory(Load.getType()))
    return giveUp(Obstacle::Instruction);
  B.SetInsertPoint(Load.getNextNode());
  Shadows Loaded;
  for (auto [Part, Known] :
       zip_equal(leavesOf(Load.getType(), Layout), knownShadows(&Load))) {
    Sort Type = sortOf(Part.Type).value_or(Sort::Int64);
    Loaded.push_back(
        call("trace_load",
             {step(0, {}, Type, Type, Type),
              addressOf(Load.getPointerOperand(), Part.Offset), Known.Value}));
  }
  Made[&Load] = std::move(Loaded);
  if (Load.getType()->isPointerTy()) {
    require(Obstacle::Address, &Load);
    Made.erase(&Load);
  }
}

void Shadower::store(Value *Address, Operand New, Value *Bits) {
  B.callRuntime("trace_store", Effect::Memory, B.getVoidTy(),
                {step(0, {}, New.Type, New.Type, New.Type), Address,
                 New.Held.Tag, New.Held.Value, Bits});
}

void Shadower::shadowStore(StoreInst &Store) {
  Value *Whole = Store.getValueOperand();
  if (!hasSorts(Whole->getType()) || !fitsMemory(Whole->getType()))
    return giveUp(Obstacle::Instruction);
  for (auto [Part, New, Known] :
       zip_equal(leavesOf(Whole->getType(), Layout), operandsOf(Whole),
                 knownShadows(Whole)))
    store(addressOf(Store.getPointerOperand(), Part.Offset), New, Known.Value);
}

/// Only an update that commutes, and whose old value nobody sees, does the same
/// in every order of the threads.
void Shadower::shadowAtomic(Instruction &I) {
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  StepMeaning What = meaningOf(I);
  if (!Update || !I.use_empty() || What.Means == proof::Meaning::Opaque ||
      !hasSorts(I.getType()))
    return giveUp(Obstacle::Order);
  MayMeetObstacle = true;
  for (auto [Part, Given] : zip_equal(leavesOf(I.getType(), Layout),
                                      operandsOf(Update->getValOperand())))
    B.callRuntime(
        "trace_update", Effect::Memory, B.getVoidTy(),
        {step(operationOf(I), What, Given.Type, Given.Type, Given.Type),
         addressOf(Update->getPointerOperand(), Part.Offset), Given.Held.Tag,
         Given.Held.Value});
}

/// The lanes exchange their shadows in the same way as their values.
void Shadower::shadowShuffle(CallInst &Call, unsigned Moved) {
  auto IsMoved = [&](const Use &Argument) {
    constexpr unsigned Fallback = 2;
    return Argument.getOperandNo() == Moved ||
           (callsRuntime(Call, "wave_gather") &&
            Argument.getOperandNo() == Fallback);
  };
  for (Use &Argument : Call.args())
    if (!IsMoved(Argument))
      require(Obstacle::Warp, Argument);
  auto Exchange = [&](Value *Words::*Word) {
    Value *Whole = B.getInt64(0);
    for (unsigned Shift = 0; Shift < 64;
         Shift += Call.getType()->getIntegerBitWidth()) {
      Instruction *Copy = Call.clone();
      for (Use &Argument : Call.args())
        if (IsMoved(Argument))
          Copy->setOperand(
              Argument.getOperandNo(),
              B.CreateTrunc(
                  B.CreateLShr(shadowsOf(Argument).front().*Word, Shift),
                  Call.getType()));
      Whole = B.CreateOr(
          B.CreateShl(B.CreateZExt(B.Insert(Copy), B.getInt64Ty()), Shift),
          Whole);
    }
    return Whole;
  };
  Words Taken = {Exchange(&Words::Tag), Exchange(&Words::Value)};
  Made[&Call] = {Taken};
}

/// Of the maths functions that stay whole, sincos and its like give their
/// results through pointers.
void Shadower::shadowOutputs(CallInst &Call) {
  Value *Angle = Call.getArgOperand(0);
  if (!Call.getCalledFunction()->getName().contains("sincos") ||
      !Angle->getType()->isFloatingPointTy())
    return giveUp(Obstacle::Call);
  Operand Given = operandsOf(Angle).front();
  for (Use &Place : drop_begin(Call.args())) {
    Words Result = applyOpaque(
        proof::mix(operationOf(Call), Place.getOperandNo()), Given, Given.Type);
    store(Place, {Result, Given.Type}, B.getInt64(0));
  }
}

void Shadower::shadowCall(CallInst &Call) {
  if (callsRuntime(Call, ForkOperation)) {
    Value *Holds = Call.getArgOperand(0);
    Words Condition = shadowsOf(cast<CastInst>(Holds)->getOperand(0)).front();
    Call.replaceAllUsesWith(B.callRuntime(
        "trace_fork", Effect::Memory, B.getInt32Ty(),
        {Sites.pointer(Call), Holds, Condition.Tag, Condition.Value}));
    Call.eraseFromParent();
    MayMeetObstacle = true;
    return;
  }
  if (unsigned Moved = 0; isShuffle(Call, Moved) && Data.has(&Call))
    return shadowShuffle(Call, Moved);
  if (auto *Fill = dyn_cast<MemIntrinsic>(&Call)) {
    auto *Copy = dyn_cast<MemTransferInst>(Fill);
    B.callRuntime(
        "trace_move", Effect::Memory, B.getVoidTy(),
        {Sites.pointer(Call), Fill->getRawDest(),
         Copy ? Copy->getRawSource() : ConstantPointerNull::get(B.getPtrTy()),
         B.CreateZExt(Fill->getLength(), B.getInt64Ty())});
  } else if (prints(Call)) {
    B.callRuntime("trace_print", Effect::Memory, B.getVoidTy(),
                  {Sites.pointer(Call)});
  }

  std::optional<Effect> Does = effectOf(Call);
  auto *Builtin = dyn_cast<IntrinsicInst>(&Call);
  if ((Builtin && Builtin->isAssumeLikeIntrinsic() && Call.use_empty()) ||
      prints(Call) || callsRuntime(Call, "printf_numbers") ||
      callsRuntime(Call, "printf_string") || callsRuntime(Call, "assert_fail"))
    return;
  // These use memory that has no shadows, or let blocks take turns at theirs.
  bool TakesPointer = any_of(Call.args(), [](const Use &Argument) {
    return Argument->getType()->isPointerTy();
  });
  if (callsRuntime(Call, "grid_barrier") || callsRuntime(Call, "poll"))
    giveUp(Obstacle::Order);
  else if (callsRuntime(Call, "clock") ||
           (Does > Effect::Pure && TakesPointer) ||
           (Does == Effect::Memory && !Call.getType()->isVoidTy()) ||
           (Builtin && !isa<MemIntrinsic>(Call) && !callsMaths(Call)))
    giveUp(Obstacle::Instruction);
  for (Value *Argument : Call.args())
    require(Does >= Effect::Collective ? Obstacle::Warp
            : Does || Builtin          ? Obstacle::Instruction
                                       : Obstacle::Call,
            Argument);
}

void Shadower::shadow(Instruction &I) {
  Present = &I;
  B.SetInsertPoint(&I);
  auto *Call = dyn_cast<CallInst>(&I);
  if (I.isAtomic() && !isa<FenceInst>(I))
    return shadowAtomic(I);
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return shadowLoad(*Load);
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return shadowStore(*Store);
  if (Call && !callsMaths(I))
    return shadowCall(*Call);
  if (Call && !effectOf(I) && !isa<IntrinsicInst>(I) &&
      any_of(Call->args(), [](const Use &Argument) {
        return Argument->getType()->isPointerTy();
      }))
    shadowOutputs(*Call);

  if (auto *Local = dyn_cast<AllocaInst>(&I); Local && !extentOf(I)) {
    giveUp(Obstacle::Instruction);
  } else if (Local) {
    B.SetInsertPoint(I.getNextNode());
    B.callRuntime("trace_local", Effect::Memory, B.getVoidTy(),
                  {Local, B.getInt64(extentOf(I))});
  } else if (Data.has(&I)) {
    B.SetInsertPoint(I.getNextNode());
    shadowValue(I);
  } else if (!isForked(I) && !(Call && Call->getType()->isVoidTy())) {
    for (Value *V : I.operand_values())
      require(isa<ReturnInst>(I) ? Obstacle::Call
              : I.isTerminator() ? Obstacle::Branch
                                 : Obstacle::Address,
              V);
  }
}

bool Shadower::run() {
  SmallVector<Instruction *> Code;
  SmallVector<PHINode *> Phis;
  for (BasicBlock *Block : ReversePostOrderTraversal(&F))
    for (Instruction &I : *Block)
      if (auto *Phi = dyn_cast<PHINode>(&I); !Phi)
        Code.push_back(&I);
      else if (Data.has(Phi))
        Phis.push_back(Phi);

  for (PHINode *Phi : Phis) {
    B.SetInsertPoint(Phi);
    for (size_t Left = leavesOf(Phi->getType(), Layout).size(); Left--;)
      Made[Phi].push_back(
          {B.CreatePHI(B.getInt64Ty(), 2), B.CreatePHI(B.getInt64Ty(), 2)});
  }
  for (Instruction *I : Code)
    shadow(*I);
  for (PHINode *Phi : Phis) {
    Present = Phi;
    // A block that leads here twice must give the same both times.
    DenseMap<BasicBlock *, Shadows> Given;
    for (auto [Incoming, From] :
         zip_equal(Phi->incoming_values(), Phi->blocks())) {
      B.SetInsertPoint(From->getTerminator());
      if (!Given.contains(From))
        Given[From] = shadowsOf(Incoming);
      for (auto [Own, Theirs] : zip_equal(Made[Phi], Given[From])) {
        cast<PHINode>(Own.Tag)->addIncoming(Theirs.Tag, From);
        cast<PHINode>(Own.Value)->addIncoming(Theirs.Value, From);
      }
    }
  }
  return MayMeetObstacle;
}

} // namespace gpuport

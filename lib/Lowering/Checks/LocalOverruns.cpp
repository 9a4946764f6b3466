#include "Lowering/Checks/LocalOverruns.h"

#include "Lowering/Common/MemoryAccess.h"
#include "Lowering/Common/Neutral.h"
#include "Lowering/Counters/CountedCopies.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace gpuport {
namespace {

/// On the address of an element of a member array: the member's name.
constexpr StringLiteral ElementMetadata = "gpuport.element";
/// On an access through such an address: the fields of a MemberArray.
constexpr StringLiteral MemberMetadata = "gpuport.member";

struct MemberArray {
  StringRef Name;
  /// Its place in the variable.
  uint64_t Offset;
  Type *Array;
};

/// The member of a local that \p Access indexes, if it may leave that member.
std::optional<MemberArray> memberArrayOf(const MemoryAccess &Access) {
  MDNode *Label = Access.instruction().getMetadata(MemberMetadata);
  if (!Label)
    return std::nullopt;
  return MemberArray{
      cast<MDString>(Label->getOperand(0))->getString(),
      mdconst::extract<ConstantInt>(Label->getOperand(1))->getZExtValue(),
      mdconst::extract<Constant>(Label->getOperand(2))->getType()};
}

bool fits(const AllocaInst &Local, int64_t Offset, uint64_t Bytes) {
  uint64_t Extent = Local.getAllocationSize(Local.getDataLayout())
                        .value_or(TypeSize::getZero());
  return uint64_t(Offset) <= Extent && Bytes <= Extent - Offset;
}

/// Whether \p Access, at \p Offset, is known to stay within \p Local.
bool staysInside(const MemoryAccess &Access, const AllocaInst &Local,
                 int64_t Offset) {
  const auto *Size = dyn_cast<ConstantInt>(Access.Size);
  // Code that puns types may read a small value as a whole word.
  bool IsPun =
      Offset == 0 && !Access.Writes && !Local.getAllocatedType()->isArrayTy();
  return Size && (IsPun || fits(Local, Offset, Size->getZExtValue()));
}

/// The same for the member array that it indexes, if any.
bool staysInMember(const MemoryAccess &Access, int64_t Offset) {
  std::optional<MemberArray> Member = memberArrayOf(Access);
  return !Member || uint64_t(Offset) - Member->Offset <
                        Access.instruction().getDataLayout().getTypeAllocSize(
                            Member->Array);
}

/// Whether every use of \p Local is in view, and none is an overrun.
bool isSafe(AllocaInst &Local) {
  // A pointer that a loop advances has offsets without end.
  unsigned MergesLeft = 64;
  SmallSetVector<std::pair<Value *, int64_t>, 16> Pointers;
  Pointers.insert({&Local, 0});
  for (size_t Next = 0; Next < Pointers.size(); ++Next) {
    auto [Pointer, Offset] = Pointers[Next];
    for (Use &U : Pointer->uses()) {
      auto &I = *cast<Instruction>(U.getUser());
      if (I.isDroppable() || (I.use_empty() && !I.mayHaveSideEffects()))
        continue;
      if (auto *Step = dyn_cast<GetElementPtrInst>(&I)) {
        APInt Moved(64, Offset);
        if (!Step->accumulateConstantOffset(I.getDataLayout(), Moved))
          return false;
        Pointers.insert({&I, Moved.getSExtValue()});
      } else if (isa<AddrSpaceCastInst, PHINode, SelectInst>(I)) {
        if (Pointers.insert({&I, Offset}) && !isa<AddrSpaceCastInst>(I) &&
            --MergesLeft == 0)
          return false;
      } else if (none_of(accessesOf(I), [&](const MemoryAccess &Access) {
                   return Access.Address == &U &&
                          staysInMember(Access, Offset) &&
                          staysInside(Access, Local, Offset);
                 })) {
        return false;
      }
    }
  }
  return true;
}

AllocaInst *localAtFixedOffset(Value *Pointer, const DataLayout &Layout,
                               int64_t &Offset) {
  return dyn_cast<AllocaInst>(
      GetPointerBaseWithConstantOffset(Pointer, Offset, Layout));
}

/// \p V, if it picks a member of a struct.
GEPOperator *asMember(Value *V) {
  auto *Step = dyn_cast<GEPOperator>(V);
  return Step && Step->getSourceElementType()->isStructTy() &&
                 Step->getNumIndices() == 2 && Step->hasAllConstantIndices()
             ? Step
             : nullptr;
}

/// Clang names the address after the member, and numbers all but the first.
StringRef nameOf(const GEPOperator &Member, Function &F) {
  for (Instruction &I : instructions(F))
    if (GEPOperator *First = asMember(&I);
        First && First->getOperand(2) == Member.getOperand(2) &&
        First->getSourceElementType() == Member.getSourceElementType())
      return First->getName();
  return Member.getName();
}

/// Labels the load or store \p I, if it may leave a member array of a local.
void labelMemberAccess(Instruction &I) {
  Value *Pointer = getLoadStorePointerOperand(&I);
  while (Pointer && (asMember(Pointer) || isa<AddrSpaceCastInst>(Pointer)))
    Pointer = cast<User>(Pointer)->getOperand(0);
  auto *Index = dyn_cast_if_present<GetElementPtrInst>(Pointer);
  MDNode *Name = Index ? Index->getMetadata(ElementMetadata) : nullptr;
  if (!Name)
    return;
  const DataLayout &Layout = I.getDataLayout();
  auto *Array = cast<ArrayType>(Index->getSourceElementType());
  auto *Fixed = dyn_cast<ConstantInt>(Index->getOperand(2));
  uint64_t Bytes = Layout.getTypeAllocSize(Array);
  int64_t Offset = 0;
  AllocaInst *Local =
      localAtFixedOffset(Index->getPointerOperand(), Layout, Offset);
  if (!Local || !fits(*Local, Offset, Bytes) ||
      Layout.getTypeStoreSize(getLoadStoreType(&I)) >
          Bytes / Array->getNumElements() ||
      (Fixed && Fixed->getValue().ult(Array->getNumElements())))
    return;
  IRBuilder<> B(&I);
  I.setMetadata(
      MemberMetadata,
      MDNode::get(I.getContext(),
                  {Name->getOperand(0),
                   ConstantAsMetadata::get(B.getInt64(Offset)),
                   ConstantAsMetadata::get(PoisonValue::get(Array))}));
  // Otherwise it could be merged with a proper access to the next member.
  if (auto *Load = dyn_cast<LoadInst>(&I); Load && Fixed)
    Load->setVolatile(true);
  else if (Fixed)
    cast<StoreInst>(I).setVolatile(true);
}

void labelMemberAccesses(Function &F) {
  for (Instruction &I : instructions(F))
    labelMemberAccess(I);
}

} // namespace

void promoteLocals(Function &F, Optimizer &Opt) {
  // A variable whose address goes to an unknown function is left alone.
  LLVMContext &Context = F.getContext();
  FunctionCallee Unknown = F.getParent()->getOrInsertFunction(
      "gpuport.hold", Type::getVoidTy(Context),
      PointerType::getUnqual(Context));
  labelMemberAccesses(F);
  // Promoting an index or a pointer shows where another variable is accessed.
  for (bool Again = true; std::exchange(Again, false);) {
    SmallVector<CallInst *> Holds;
    for (Instruction &I : F.getEntryBlock())
      if (auto *Local = dyn_cast<AllocaInst>(&I); Local && !isSafe(*Local))
        Holds.push_back(CallInst::Create(
            Unknown, Local, "", F.getEntryBlock().back().getIterator()));
    Opt.run(F, "sroa<modify-cfg>");
    labelMemberAccesses(F);
    for (CallInst *Hold : Holds) {
      auto *Local = cast<AllocaInst>(Hold->getArgOperand(0));
      Hold->eraseFromParent();
      Again = Again || isSafe(*Local);
    }
  }
  cast<Function>(Unknown.getCallee())->eraseFromParent();
}

void defuseLocalOverruns(Function &F) {
  for (Instruction &I : instructions(F))
    for (const MemoryAccess &Access : accessesOf(I)) {
      int64_t Offset = 0;
      AllocaInst *Local =
          localAtFixedOffset(Access.pointer(), F.getDataLayout(), Offset);
      auto *Size = dyn_cast<ConstantInt>(Access.Size);
      if (!Local || !Local->isStaticAlloca() || !Size ||
          staysInside(Access, *Local, Offset))
        continue;
      IRBuilder<> B(Local);
      AllocaInst *Scratch =
          B.CreateAlloca(ArrayType::get(B.getInt8Ty(), Size->getZExtValue()));
      Scratch->setAlignment(Access.Alignment);
      B.SetInsertPoint(&I);
      B.CreateMemSet(Scratch, B.getInt8(0), Size, Access.Alignment);
      Access.Address->set(
          B.CreateAddrSpaceCast(Scratch, Access.pointer()->getType()));
    }
}

void labelMemberArrays(Function &F) {
  LLVMContext &Context = F.getContext();
  for (Instruction &I : instructions(F)) {
    auto *Index = dyn_cast<GetElementPtrInst>(&I);
    GEPOperator *Member =
        Index ? asMember(Index->getPointerOperand()) : nullptr;
    if (!Member || Index->getNumIndices() != 2)
      continue;
    // An array of one may stand for as many as follow.
    auto *Array = dyn_cast<ArrayType>(Index->getSourceElementType());
    if (Array && Array->getNumElements() > 1 &&
        Array == Member->getResultElementType())
      I.setMetadata(
          ElementMetadata,
          MDNode::get(Context, MDString::get(Context, nameOf(*Member, F))));
  }
}

void forgetMemberArrays(Function &F) {
  for (Instruction &I : instructions(F))
    I.setMetadata(ElementMetadata, nullptr);
}

void checkMemberArrays(Module &M, SiteTable &Sites) {
  SmallVector<MemoryAccess> Accesses;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (I.hasMetadata(MemberMetadata) && !isCountedCopy(F) &&
          !Sites.isTrusted(I))
        Accesses.push_back(*accessOf(I));
  const DataLayout &Layout = M.getDataLayout();
  for (const MemoryAccess &Access : Accesses) {
    auto *Local =
        dyn_cast<AllocaInst>(getUnderlyingObject(Access.pointer(), 0));
    if (!Local)
      continue;
    MemberArray Member = *memberArrayOf(Access);
    Instruction &I = Access.instruction();
    NeutralBuilder B(&I);
    Value *Offset =
        B.CreateSub(B.CreatePtrToInt(Access.pointer(), B.getInt64Ty()),
                    B.CreatePtrToInt(Local, B.getInt64Ty()));
    Value *InMember = B.CreateSub(Offset, B.getInt64(Member.Offset));
    Value *Strays = B.CreateAnd(
        B.CreateICmpULT(Offset, B.getInt64(*Local->getAllocationSize(Layout))),
        B.CreateICmpUGE(InMember,
                        B.getInt64(Layout.getTypeAllocSize(Member.Array))));
    std::string Name = sourceName(*Local);
    Name += (Name.empty() ? "" : ".") + Member.Name.str();
    Constant *Site = Sites.pointer(I, Name);
    B.SetInsertPoint(
        SplitBlockAndInsertIfThen(Strays, &I, /*Unreachable=*/false));
    B.callRuntime("member_overrun", Effect::Memory, B.getVoidTy(),
                  {Site, InMember,
                   B.getInt64(Layout.getTypeAllocSize(
                       Member.Array->getArrayElementType())),
                   B.getInt64(Member.Array->getArrayNumElements()),
                   B.getInt32(Access.Writes)});
  }
}

} // namespace gpuport

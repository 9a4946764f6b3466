#include "Lowering/AccessChecks.h"

#include "Lowering/AccessTraits.h"
#include "Lowering/Kernel.h"
#include "Lowering/Neutral.h"
#include "Lowering/Retarget.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gpuport {
namespace {

/// The widest access that one instruction of a GPU makes.
constexpr Align WidestAccess = Align::Constant<16>();

bool isPrivate(const Value &Origin) {
  const auto *Global = dyn_cast<GlobalVariable>(&Origin);
  return isa<AllocaInst>(Origin) || (Global && Global->isConstant());
}

/// The size of the variable, or 0 if it is not known.
uint64_t extentOf(const Value &Origin) {
  if (const auto *Local = dyn_cast<AllocaInst>(&Origin))
    return Local->getAllocationSize(Local->getDataLayout())
        .value_or(TypeSize::getZero());
  const auto *Global = dyn_cast<GlobalVariable>(&Origin);
  return Global && Global->getName() != DynamicSharedSymbol ? sizeOf(*Global)
                                                            : 0;
}

uint64_t constantSize(const MemoryAccess &Access) {
  const auto *Size = dyn_cast<ConstantInt>(Access.Size);
  return Size && isUInt<32>(Size->getZExtValue()) ? Size->getZExtValue() : 0;
}

bool releases(const Instruction &I) {
  if (const auto *Fence = dyn_cast<FenceInst>(&I))
    return isReleaseOrStronger(Fence->getOrdering());
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return isReleaseOrStronger(Store->getOrdering());
  // Clang makes CUDA's relaxed atomics sequentially consistent.
  AtomicOrdering Order = AtomicOrdering::NotAtomic;
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    Order = Update->getOrdering();
  else if (const auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I))
    Order = Swap->getSuccessOrdering();
  return Order == AtomicOrdering::Release ||
         Order == AtomicOrdering::AcquireRelease;
}

/// Where the bytes that \p Access writes are read from, if it ends a copy.
Value *copySource(const MemoryAccess &Access) {
  Instruction &I = Access.instruction();
  if (auto *Copy = dyn_cast<MemTransferInst>(&I); Copy && Access.Writes)
    return Copy->getRawSource();
  if (isa<StoreInst>(I) && isCopiedPiece(*I.getOperand(0)))
    return cast<LoadInst>(I.getOperand(0))->getPointerOperand();
  return nullptr;
}

class Instrumenter {
public:
  Instrumenter(Function &F, SiteTable &Sites, bool Profile)
      : F(F), Sites(Sites), Profile(Profile), Tree(F) {}

  void run();

private:
  struct Check {
    MemoryAccess Access;
    Value *Origin;
    uint32_t Flags;
    /// Its abi::Access.
    Constant *Description;
    /// Where a copy that it ends began.
    Value *CopiedFrom;
  };

  bool needsCheck(const MemoryAccess &Access, const Value &Origin) const;
  Check plan(const MemoryAccess &Access, Value &Origin);
  static Value *callChecker(NeutralBuilder &B, const Check &C, Value *Size);
  void insert(const Check &C);
  void countBranch(Instruction &Branch);

  Function &F;
  SiteTable &Sites;
  const bool Profile;
  DominatorTree Tree;
};

bool Instrumenter::needsCheck(const MemoryAccess &Access,
                              const Value &Origin) const {
  if (F.hasFnAttribute(KernelAttribute) && &Origin == F.getArg(0))
    return false;
  if (!isPrivate(Origin))
    return true;
  int64_t Offset = 0;
  bool IsFixed = GetPointerBaseWithConstantOffset(Access.pointer(), Offset,
                                                  F.getDataLayout()) == &Origin;
  uint64_t Size = constantSize(Access), Extent = extentOf(Origin);
  return Extent && !(IsFixed && Size && Offset >= 0 && Offset + Size <= Extent);
}

Instrumenter::Check Instrumenter::plan(const MemoryAccess &Access,
                                       Value &Origin) {
  IRBuilder<> B(F.getContext());
  Type *Element = elementTypeOf(Access);
  std::string Name =
      Origin.getName() == DynamicSharedSymbol ? "" : sourceName(Origin);
  uint32_t Flags =
      flagsOf(Access, Tree) | (isPrivate(Origin) ? abi::Private : 0);
  uint64_t ElementSize = F.getDataLayout().getTypeAllocSize(Element);
  Constant *Description = makeGlobal(
      *F.getParent(),
      ConstantStruct::getAnon(
          {Sites.value(&Access.instruction(), Name),
           Sites.string(pluralName(Element)), B.getInt64(extentOf(Origin)),
           B.getInt32(std::max<uint64_t>(ElementSize, 1)),
           B.getInt32(constantSize(Access)),
           B.getInt32(std::min(Access.Alignment, WidestAccess).value()),
           B.getInt32(Flags), B.getInt32(0),
           B.getInt8(uint8_t(storedKind(Access)))}),
      /*IsConstant=*/false);
  return {Access, &Origin, Flags, Description, copySource(Access)};
}

Value *Instrumenter::callChecker(NeutralBuilder &B, const Check &C,
                                 Value *Size) {
  Instruction &I = C.Access.instruction();
  Value *Stored =
      isa<StoreInst>(I) ? bitsOf(B, I.getOperand(0)) : B.getInt64(0);
  StringRef Name = "access";
  SmallVector<Value *> Arguments = {C.Access.pointer(), C.Origin,
                                    C.Description};
  bool IsWord = constantSize(C.Access) == 4;
  if (IsWord && C.Flags == abi::Reads) {
    Name = "load_word";
  } else if (IsWord && C.Flags == abi::Writes) {
    Name = "store_word";
    Arguments.push_back(Stored);
  } else if (IsWord && C.Flags == (abi::Reads | abi::Writes | abi::Atomic)) {
    Name = "update_word";
  } else {
    Arguments.append({Size, Stored});
  }
  return B.callRuntime(Name, Effect::Memory, B.getPtrTy(), Arguments);
}

void Instrumenter::insert(const Check &C) {
  Instruction &I = C.Access.instruction();
  NeutralBuilder B(&I);
  Value *Pointer = C.Access.pointer();
  Value *Size = B.CreateZExt(C.Access.Size, B.getInt64Ty());
  if (Profile && !isPrivate(*C.Origin))
    B.callRuntime("count_access", Effect::Collective, B.getVoidTy(),
                  {Pointer, C.Description});
  // A faulty access is given harmless memory instead, and the run goes on.
  Value *Safe = callChecker(B, C, Size);
  C.Access.Address->set(B.CreateAddrSpaceCast(Safe, Pointer->getType()));
  if (C.CopiedFrom && !isPrivate(*C.Origin))
    B.callRuntime("copy_kinds", Effect::Memory, B.getVoidTy(),
                  {Safe, C.CopiedFrom, Size});
}

void Instrumenter::countBranch(Instruction &Branch) {
  NeutralBuilder B(&Branch);
  // Lanes agree if they go to the same block, whatever their values.
  Value *Way = nullptr;
  if (auto *Switch = dyn_cast<SwitchInst>(&Branch)) {
    SmallDenseMap<BasicBlock *, unsigned> Ways = {
        {Switch->getDefaultDest(), 0}};
    Way = B.getInt32(0);
    for (auto &Case : Switch->cases())
      Way = B.CreateSelect(
          B.CreateICmpEQ(Switch->getCondition(), Case.getCaseValue()),
          B.getInt32(Ways.try_emplace(Case.getCaseSuccessor(), Ways.size())
                         .first->second),
          Way);
  } else {
    Way = B.CreateZExt(cast<BranchInst>(Branch).getCondition(), B.getInt32Ty());
  }
  B.callRuntime("count_branch", Effect::Collective, B.getVoidTy(), {Way});
}

void Instrumenter::run() {
  // Everything is described before any pointer is replaced.
  std::vector<Check> Checks;
  for (Instruction &I : instructions(F))
    for (const MemoryAccess &Access : accessesOf(I))
      if (Value *Origin = originOf(Access.pointer(), Tree);
          needsCheck(Access, *Origin))
        Checks.push_back(plan(Access, *Origin));

  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (isa<GetElementPtrInst>(I)) {
      I.dropPoisonGeneratingFlags();
    } else if (releases(I)) {
      NeutralBuilder B(&I);
      B.callRuntime("release", Effect::Memory, B.getVoidTy(),
                    {B.getInt32(isDeviceWide(I))});
    } else if (auto *Local = dyn_cast<AllocaInst>(&I); Local && extentOf(I)) {
      // Otherwise what a thread finds there depends on who ran before it.
      IRBuilder<> B(Local->getNextNode());
      B.CreateMemSet(Local, B.getInt8(0), extentOf(I), Local->getAlign());
    } else if (Profile && I.isTerminator() && I.getNumSuccessors() > 1) {
      countBranch(I);
    }
  }
  for (const Check &C : Checks)
    insert(C);
}

} // namespace

void insertAccessChecks(Module &M, SiteTable &Sites, bool Profile) {
  for (Function &F : M)
    if (!F.isDeclaration() && !isMathLibrary(F))
      Instrumenter(F, Sites, Profile).run();
}

} // namespace gpuport

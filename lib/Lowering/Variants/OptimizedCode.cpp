#include "Lowering/Variants/OptimizedCode.h"

#include "Lowering/Common/MemoryAccess.h"
#include "Lowering/Common/Optimizer.h"
#include "Lowering/Instructions/Arithmetic.h"
#include "Lowering/Instructions/Calls.h"
#include "Support/Error.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace llvm;

namespace gpuport {
namespace {

/// Where the launch's sizes lie in one of the two records that a kernel is
/// given. ockl reads one or the other, by the version of the code object.
struct LaunchRecord {
  /// Of three 16-bit sizes of a block, and of three 32-bit sizes of the grid.
  unsigned BlockOffset, GridOffset;
  bool GridCountsThreads;
};

constexpr LaunchRecord ImplicitArguments = {12, 0, false};
constexpr LaunchRecord DispatchPacket = {4, 12, true};

/// A copy of the record in a local variable, which simplification dissolves.
Value *makeLaunchRecord(Instruction &Use, const LaunchRecord &Layout) {
  constexpr uint64_t Bytes = 256;
  NeutralBuilder B(&Use.getFunction()->getEntryBlock().front());
  AllocaInst *Record = B.CreateAlloca(ArrayType::get(B.getInt8Ty(), Bytes));
  Record->setAlignment(Align(8));
  B.CreateMemSet(Record, B.getInt8(0), Bytes, Record->getAlign());
  auto Store = [&](Value *Size, unsigned Offset) {
    B.CreateStore(Size, B.CreateConstGEP1_32(B.getInt8Ty(), Record, Offset));
  };
  for (unsigned Axis : {0, 1, 2}) {
    auto Along = [&](Coordinate X) {
      return B.coordinate(Coordinate(unsigned(X) + Axis));
    };
    Value *Block = Along(Coordinate::BlockSizeX);
    Value *Grid = Along(Coordinate::GridSizeX);
    Store(B.CreateTrunc(Block, B.getInt16Ty()), Layout.BlockOffset + 2 * Axis);
    Store(Layout.GridCountsThreads ? B.CreateMul(Grid, Block) : Grid,
          Layout.GridOffset + 4 * Axis);
  }
  return B.CreateAddrSpaceCast(Record, Use.getType());
}

/// Whether \p Ty is a 32-bit pointer, into shared or private memory.
bool isNarrowPointer(Type *Ty, const DataLayout &Layout) {
  return Ty->isPtrOrPtrVectorTy() && Layout.getPointerTypeSizeInBits(Ty) < 64;
}

/// Replaces the instructions that only the optimiser makes.
Value *respell(Instruction &I) {
  NeutralBuilder B(&I);
  if (isa<IntToPtrInst>(I) && I.getType()->isPointerTy() &&
      I.getType()->getPointerAddressSpace() == AMDGPUAS::LOCAL_ADDRESS)
    return B.CreateAddrSpaceCast(B.sharedPointer(I.getOperand(0)), I.getType());
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  switch (Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::amdgcn_implicitarg_ptr:
    return makeLaunchRecord(I, ImplicitArguments);
  case Intrinsic::amdgcn_dispatch_ptr:
    return makeLaunchRecord(I, DispatchPacket);
  case Intrinsic::ptrmask: {
    Value *Pointer = I.getOperand(0), *Mask = I.getOperand(1);
    Value *Address = B.CreatePtrToInt(Pointer, Mask->getType());
    return B.CreatePtrAdd(Pointer,
                          B.CreateSub(B.CreateAnd(Address, Mask), Address));
  }
  case Intrinsic::read_register: {
    auto *Register =
        cast<MDNode>(cast<MetadataAsValue>(I.getOperand(0))->getMetadata());
    if (!Register->getOperand(0).equalsStr("exec") &&
        !Register->getOperand(0).equalsStr("exec_lo"))
      return unsupportedCall(B, *Call, "a read of a hardware register");
    return B.CreateTrunc(convergedBallot(B, B.getTrue()), I.getType());
  }
  default:
    return nullptr;
  }
}

/// The recorder takes a value's kind from its store, where the optimiser writes
/// a float's bits as an integer if it has them as one.
void restoreStoredType(StoreInst &Store) {
  Value *Stored = Store.getValueOperand();
  const MDNode *Tag = Store.getMetadata(LLVMContext::MD_tbaa);
  if (!Tag || !Stored->getType()->isIntOrIntVectorTy())
    return;
  const MDOperand &Name = cast<MDNode>(Tag->getOperand(1))->getOperand(0);
  IRBuilder<> B(&Store);
  Type *Real = Name.equalsStr("float")    ? B.getFloatTy()
               : Name.equalsStr("double") ? B.getDoubleTy()
                                          : nullptr;
  if (Real &&
      Real->getScalarSizeInBits() == Stored->getType()->getScalarSizeInBits())
    Store.setOperand(
        0, B.CreateBitCast(Stored, Stored->getType()->getWithNewType(Real)));
}

/// Keeps the attributes that say how values are passed.
AttributeList withoutPromises(LLVMContext &Context, AttributeList Attributes,
                              unsigned Parameters) {
  AttributeMask Promises = AttributeFuncs::getUBImplyingAttributes();
  for (Attribute::AttrKind Kind :
       {Attribute::Captures, Attribute::DeadOnReturn, Attribute::DeadOnUnwind,
        Attribute::Initializes, Attribute::NoAlias, Attribute::NoFPClass,
        Attribute::NonNull, Attribute::Range, Attribute::ReadNone,
        Attribute::ReadOnly, Attribute::Returned, Attribute::Writable,
        Attribute::WriteOnly})
    Promises.addAttribute(Kind);
  for (unsigned N = 0; N < Parameters; ++N)
    Attributes = Attributes.removeParamAttributes(Context, N, Promises);
  return Attributes.removeRetAttributes(Context, Promises);
}

void dropPromises(Instruction &I) {
  I.dropUnknownNonDebugMetadata();
  I.dropPoisonGeneratingFlags();
  if (auto *Call = dyn_cast<CallInst>(&I)) {
    Call->setTailCallKind(CallInst::TCK_None);
    Call->setAttributes(
        withoutPromises(I.getContext(), Call->getAttributes(), Call->arg_size())
            .removeFnAttributes(I.getContext()));
  }
  // AMD's hardware takes any address, and the checks must too.
  if (auto *Load = dyn_cast<LoadInst>(&I); Load && !Load->isAtomic())
    Load->setAlignment(Align(1));
  if (auto *Store = dyn_cast<StoreInst>(&I); Store && !Store->isAtomic())
    Store->setAlignment(Align(1));
}

Constant *zeroIfUndefined(Constant *C) {
  if (isa<UndefValue>(C))
    return Constant::getNullValue(C->getType());
  return C->getType()->isVectorTy()
             ? Constant::replaceUndefsWith(
                   C, Constant::getNullValue(C->getType()->getScalarType()))
             : C;
}

void stopAt(Instruction &I, StringRef Why) {
  NeutralBuilder B(&I);
  B.callRuntime(Why, Effect::Thread, B.getVoidTy(), {});
}

/// A GPU runs on into other code or hangs. Here the program ends, and at once.
void stopAtDeadEnds(Function &F) {
  for (BasicBlock &Block : F)
    if (isa<UnreachableInst>(Block.getTerminator()))
      stopAt(*Block.getTerminator(), "unreachable");
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  for (Loop *L : Loops.getLoopsInPreorder())
    if (L->hasNoExitBlocks() && none_of(L->blocks(), [](BasicBlock *Block) {
          return any_of(*Block, std::mem_fn(&Instruction::mayWriteToMemory));
        }))
      stopAt(*L->getHeader()->getTerminator(), "endless_loop");
}

/// Whether \p I needs a 32-bit pointer to be no more than its 32 bits.
bool needsNarrowPointer(Instruction &I) {
  std::optional<MemoryAccess> Access = accessOf(I);
  return (Access || isa<IntToPtrInst>(I)) &&
         isNarrowPointer(Access ? Access->Accessed : I.getType(),
                         I.getDataLayout());
}

} // namespace

void respellOptimizedCode(Module &M) {
  for (Function &F : M)
    rewriteEach(F, respell);
}

Error normalizeOptimizedCode(Module &M) {
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (isa<AssumeInst, NoAliasScopeDeclInst>(I))
        I.eraseFromParent();
      else if (auto *Store = dyn_cast<StoreInst>(&I))
        restoreStoredType(*Store);
    // Accesses that were merged are checked one by one, as in the source.
    Optimizer::runWithoutTarget(
        F, "scalarizer<load-store;no-variable-insert-extract>");
    F.setAttributes(
        withoutPromises(M.getContext(), F.getAttributes(), F.arg_size()));
    for (Instruction &I : instructions(F)) {
      dropPromises(I);
      for (Use &Operand : I.operands())
        if (auto *C = dyn_cast<Constant>(Operand))
          Operand = zeroIfUndefined(C);
    }
    stopAtDeadEnds(F);
    rewriteEach(F, respell);
    if (any_of(instructions(F), needsNarrowPointer))
      return cannotTell("the virtual GPU cannot run what AMD's optimiser makes "
                        "of this code, which keeps an address in 32 bits");
  }
  return Error::success();
}

} // namespace gpuport

#include "Lowering/Proof/Facts.h"

#include "Lowering/Checks/AccessTraits.h"
#include "Lowering/Common/Kernel.h"
#include "Lowering/Common/Neutral.h"
#include "Lowering/Prepare/Retarget.h"
#include "Lowering/Proof/Steps.h"
#include "Lowering/Proof/Taint.h"
#include "Runtime/Proof/Shadow.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace gpuport {
namespace {

using proof::mix;

constexpr unsigned SharedAddressSpace = 3;

/// HIP spells out the fences that belong to every barrier.
bool isPartOfBarrier(const Instruction &I) {
  return isa<FenceInst>(I) && !isDeviceWide(I) &&
         any_of(ArrayRef({I.getPrevNode(), I.getNextNode()}),
                [](const Instruction *Next) {
                  return Next && effectOf(*Next) == Effect::Barrier;
                });
}

bool isHint(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && Call->isAssumeLikeIntrinsic() && Call->use_empty();
}

/// Whether it matters where \p I stands, and not only what it computes.
bool hasPlace(const Instruction &I) {
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return !isFixedMemory(Load->getPointerOperand());
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return !callsMaths(I) || any_of(Call->args(), [](const Use &Argument) {
      return Argument->getType()->isPointerTy();
    });
  return I.isTerminator() || I.mayReadOrWriteMemory();
}

class Fingerprinter {
public:
  Fingerprinter(KernelSummary &Summary, const Target &Gpu,
                const DataLayout &Layout)
      : Summary(Summary), Gpu(Gpu), Layout(Layout) {}

  /// 0 if that cannot be told.
  uint64_t run(Function &Thread);

private:
  /// Numbers things in the order in which they are met.
  uint64_t numberOf(const Value *V) {
    return mix(0, Numbers.try_emplace(V, Numbers.size()).first->second);
  }
  uint64_t ofValue(Value *V);
  uint64_t ofVariable(GlobalVariable &Variable);
  uint64_t ofAddress(GEPOperator &Address);
  uint64_t ofOperation(Instruction &I);
  uint64_t ofUnknown(Value *V);

  KernelSummary &Summary;
  const Target &Gpu;
  const DataLayout &Layout;
  DenseMap<const Value *, uint64_t> Numbers, Hashes;
  SmallVector<Function *> Functions;
  SmallVector<PHINode *> Phis;
  bool IsSure = true;
};

uint64_t Fingerprinter::ofVariable(GlobalVariable &Variable) {
  if (isFixedMemory(&Variable) && Variable.hasInitializer()) {
    // A table may refer to itself.
    Hashes[&Variable] = numberOf(&Variable);
    return ofValue(Variable.getInitializer());
  }
  bool IsShared = Variable.getAddressSpace() == SharedAddressSpace;
  IsSure &= IsShared || !Variable.isDeclaration();
  if (IsShared && Variable.isDeclaration())
    return mix(IsShared, 0);
  if (!IsShared)
    Summary.Variables.try_emplace(&Variable);
  return mix(numberOf(&Variable), IsShared, sizeOf(Variable));
}

uint64_t Fingerprinter::ofAddress(GEPOperator &Address) {
  unsigned Width = Layout.getIndexTypeSizeInBits(Address.getType());
  SmallMapVector<Value *, APInt, 4> Scaled;
  APInt Offset(Width, 0);
  if (Address.getType()->isVectorTy() ||
      !Address.collectOffset(Layout, Width, Scaled, Offset)) {
    IsSure = false;
    return 0;
  }
  // A sum, so that the steps of an address may be grouped in any way.
  uint64_t Sum =
      ofValue(Address.getPointerOperand()) + mix(1, 1) * Offset.getSExtValue();
  for (const auto &[Index, Scale] : Scaled)
    Sum += (mix(ofValue(Index), 1) | 1) * Scale.getSExtValue();
  return Sum;
}

uint64_t Fingerprinter::ofOperation(Instruction &I) {
  uint64_t Hash = hashOf(I.getType(), Layout);
  auto *Call = dyn_cast<CallBase>(&I);
  bool CallsOwn =
      Call && !callsMaths(I) && !effectOf(I) && !isa<MemIntrinsic>(I);
  Hash =
      mix(Hash, CallsOwn ? ofValue(Call->getCalledOperand()) : operationOf(I),
          I.isVolatile(), I.isAtomic() && isDeviceWide(I));
  if (effectOf(I) == Effect::Collective)
    Hash = mix(Hash, Gpu.WarpSize, uint64_t(Gpu.Lang));
  // What these do depends on more than their arguments and memory.
  IsSure &= effectOf(I) != Effect::Memory && !callsRuntime(I, "clock") &&
            !callsRuntime(I, "malloc");
  if (callsRuntime(I, "assert_fail") || callsRuntime(I, "unsupported"))
    return Hash;
  if (auto *Part = dyn_cast<ExtractValueInst>(&I))
    for (unsigned Index : Part->indices())
      Hash = mix(Hash, Index);
  if (auto *Part = dyn_cast<InsertValueInst>(&I))
    for (unsigned Index : Part->indices())
      Hash = mix(Hash, Index);
  if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I))
    for (int Index : Shuffle->getShuffleMask())
      Hash = mix(Hash, Index);
  for (Value *Operand : Call ? Call->args() : I.operands())
    Hash = mix(Hash, ofValue(Operand));
  return Hash;
}

uint64_t Fingerprinter::ofUnknown(Value *V) {
  if (auto *Address = dyn_cast<GEPOperator>(V))
    return ofAddress(*Address);
  if (auto *Cast = dyn_cast<AddrSpaceCastOperator>(V))
    return ofValue(Cast->getPointerOperand());
  if (auto *Variable = dyn_cast<GlobalVariable>(V))
    return ofVariable(*Variable);
  if (auto *Callee = dyn_cast<Function>(V)) {
    IsSure &= !Callee->isDeclaration();
    Functions.push_back(Callee);
    return numberOf(V);
  }
  if (auto *Parameter = dyn_cast<Argument>(V))
    return mix(numberOf(Parameter->getParent()), Parameter->getArgNo());
  if (isa<BasicBlock>(V))
    return numberOf(V);
  if (auto *Local = dyn_cast<AllocaInst>(V))
    return mix(numberOf(V), extentOf(*Local));
  if (auto *Phi = dyn_cast<PHINode>(V)) {
    Phis.push_back(Phi);
    return numberOf(V);
  }
  if (auto *I = dyn_cast<Instruction>(V))
    return hasPlace(*I) ? numberOf(V) : ofOperation(*I);

  auto *Fixed = dyn_cast<ConstantData>(V);
  if (!Fixed && !isa<ConstantAggregate>(V)) {
    IsSure = false;
    return 0;
  }
  uint64_t Hash = mix(V->getValueID(), hashOf(V->getType(), Layout));
  if (auto *Numbers = dyn_cast<ConstantDataSequential>(V))
    return mix(Hash, xxh3_64bits(Numbers->getRawDataValues()));
  if (isa<ConstantInt, ConstantFP>(V)) {
    APInt Bits = isa<ConstantInt>(V)
                     ? cast<ConstantInt>(V)->getValue()
                     : cast<ConstantFP>(V)->getValue().bitcastToAPInt();
    for (uint64_t Word : ArrayRef(Bits.getRawData(), Bits.getNumWords()))
      Hash = mix(Hash, Word);
  }
  for (Value *Member : cast<Constant>(V)->operand_values())
    Hash = mix(Hash, ofValue(Member));
  return Hash;
}

uint64_t Fingerprinter::ofValue(Value *V) {
  if (auto Known = Hashes.find(V); Known != Hashes.end())
    return Known->second;
  uint64_t Hash = ofUnknown(V);
  return Hashes[V] = Hash;
}

uint64_t Fingerprinter::run(Function &Thread) {
  uint64_t Hash = ofValue(&Thread);
  for (size_t Next = 0; Next < Functions.size() && IsSure; ++Next) {
    for (BasicBlock *Block : depth_first(Functions[Next])) {
      Hash = mix(Hash, ofValue(Block));
      for (Instruction &I : *Block)
        if (hasPlace(I) && !isPartOfBarrier(I) && !isHint(I))
          Hash = mix(mix(Hash, ofValue(&I)), ofOperation(I));
    }
    while (!Phis.empty()) {
      PHINode *Phi = Phis.pop_back_val();
      Hash = mix(mix(Hash, ofValue(Phi)), ofValue(Phi->getParent()));
      SmallVector<BasicBlock *> Before(Phi->blocks());
      sort(Before, [&](BasicBlock *A, BasicBlock *B) {
        return Numbers.lookup(A) < Numbers.lookup(B);
      });
      for (BasicBlock *From : Before)
        Hash = mix(mix(Hash, ofValue(From)),
                   ofValue(Phi->getIncomingValueForBlock(From)));
    }
  }
  return IsSure ? Hash | 1 : 0;
}

/// Notes that the kernel may read, or write, through \p Pointer.
void noteUse(Value *Pointer, bool Writes, KernelSummary &Summary) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, 0);
  for (const Value *Object : Objects) {
    if (isa<AllocaInst, ConstantData>(Object) || isFixedMemory(Object))
      continue;
    if (const auto *Variable = dyn_cast<GlobalVariable>(Object)) {
      if (Variable->isDeclaration())
        Summary.Strays |= Variable->getAddressSpace() != SharedAddressSpace;
      else if (Variable->getAddressSpace() != SharedAddressSpace)
        Summary.Variables[const_cast<GlobalVariable *>(Variable)] |= Writes;
      continue;
    }
    const auto *Cast = dyn_cast<IntToPtrInst>(Object);
    const auto *Load = dyn_cast<LoadInst>(Cast ? Cast->getOperand(0) : Object);
    int64_t Offset = 0;
    if (!Load || !isKernelArguments(*GetPointerBaseWithConstantOffset(
                     Load->getPointerOperand(), Offset, Load->getDataLayout())))
      Summary.Strays = true;
    uint64_t Word = Offset / sizeof(void *);
    uint64_t Bit = Word < 64 ? uint64_t{1} << Word : 0;
    Summary.UsedArguments |= Bit;
    Summary.WrittenArguments |= Writes ? Bit : 0;
  }
}

} // namespace

bool prints(const Instruction &I) {
  return callsRuntime(I, "vprintf") || callsRuntime(I, "printf_begin");
}

KernelSummary summarize(Function &Thread, const Target &Gpu) {
  KernelSummary Summary;
  Summary.Fingerprint =
      Fingerprinter(Summary, Gpu, Thread.getDataLayout()).run(Thread);
  Reach Called = reachOf(Thread);
  Summary.Strays = Summary.MayPrint = Called.HasUnknownCalls;
  for (Function *F : Called.Functions) {
    if (isMathLibrary(*F))
      continue;
    for (Instruction &I : instructions(F)) {
      Summary.MayPrint |= prints(I);
      for (const MemoryAccess &Access : accessesOf(I))
        noteUse(Access.pointer(), Access.Writes, Summary);
      // The accesses of the user's own functions are seen where they are made.
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && (callsMaths(I) || effectOf(I)))
        for (Value *Argument : Call->args())
          if (Argument->getType()->isPointerTy())
            noteUse(Argument, /*Writes=*/true, Summary);
    }
  }
  return Summary;
}

} // namespace gpuport

#include "Lowering/Common/Kernel.h"

#include "Lowering/Common/Neutral.h"
#include "Lowering/Finish/Atomics.h"
#include "Lowering/Prepare/Retarget.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace gpuport {
namespace {

constexpr Align ArgumentAlignment = Align::Constant<16>();

/// "reduce<float>" for "void reduce<float>(float*, int)".
std::string readableName(StringRef Symbol) {
  std::string Mangled = Symbol.str();
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Mangled.c_str()))
    return Mangled;
  std::unique_ptr<char, decltype(&std::free)> Name(
      Demangler.getFunctionName(nullptr, nullptr), std::free);
  return Name ? Name.get() : Mangled;
}

uint32_t launchBound(const Function &F) {
  uint32_t Bound = 0;
  F.getFnAttribute("amdgpu-flat-work-group-size")
      .getValueAsString()
      .split(',')
      .second.getAsInteger(10, Bound);
  F.getFnAttribute("nvvm.maxntid").getValueAsString().getAsInteger(10, Bound);
  return Bound;
}

Value *unpack(IRBuilder<> &B, Argument &Parameter, Kernel &K) {
  const DataLayout &Layout = K.RunThread->getDataLayout();
  Type *InMemory = Parameter.getPointeeInMemoryValueType();
  Type *Stored = InMemory ? InMemory : Parameter.getType();
  Align Wanted = Layout.getABITypeAlign(Stored);
  if (InMemory)
    Wanted = std::max(Wanted, Parameter.getParamAlign().valueOrOne());
  Align Packed = std::min(Wanted, ArgumentAlignment);
  uint32_t Offset = alignTo(K.ArgumentBytes, Packed);
  uint32_t Size = Layout.getTypeAllocSize(Stored);
  K.Parameters.push_back({Offset, Size});
  K.ArgumentBytes = Offset + Size;

  Value *Address = B.CreateConstInBoundsGEP1_32(B.getInt8Ty(),
                                                K.RunThread->getArg(0), Offset);
  if (!InMemory) {
    LoadInst *Load =
        B.CreateAlignedLoad(Stored, Address, Packed, Parameter.getName());
    if (Parameter.hasNoAliasAttr())
      Load->setMetadata(RestrictMetadata, MDNode::get(B.getContext(), {}));
    return Load;
  }
  AllocaInst *Copy = B.CreateAlloca(Stored, 0U, nullptr, Parameter.getName());
  Copy->setAlignment(Wanted);
  B.CreateMemCpy(Copy, Wanted, Address, Packed, Size);
  return B.CreateAddrSpaceCast(Copy, Parameter.getType());
}

/// Moves the kernel's body into a function that takes the packed arguments.
Kernel wrap(Function &F) {
  LLVMContext &Context = F.getContext();
  Kernel K{.Symbol = F.getName().str(),
           .Name = readableName(F.getName()),
           .MaxThreads = launchBound(F)};
  K.RunThread = Function::Create(
      FunctionType::get(Type::getVoidTy(Context),
                        PointerType::getUnqual(Context), false),
      GlobalValue::ExternalLinkage, "thread." + K.Symbol, F.getParent());
  K.RunThread->addFnAttr(KernelAttribute);
  K.RunThread->setSubprogram(F.getSubprogram());
  F.setSubprogram(nullptr);
  K.RunThread->splice(K.RunThread->end(), &F);

  BasicBlock &Entry = K.RunThread->getEntryBlock();
  IRBuilder<> B(&Entry, Entry.begin());
  for (Argument &Parameter : F.args()) {
    Value *Unpacked = unpack(B, Parameter, K);
    Parameter.replaceAllUsesWith(Unpacked);
  }
  Argument &Packed = *K.RunThread->getArg(0);
  Packed.addAttr(Attribute::NoAlias);
  Packed.addAttr(Attribute::ReadOnly);
  // Without this, loading an argument cannot be hoisted out of a branch.
  Packed.addAttr(Attribute::getWithAlignment(Context, ArgumentAlignment));
  if (K.ArgumentBytes)
    K.RunThread->addDereferenceableParamAttr(0, K.ArgumentBytes);
  F.setComdat(nullptr);
  F.deleteBody();
  F.replaceAllUsesWith(ConstantPointerNull::get(F.getType()));
  F.eraseFromParent();
  return K;
}

bool isOrderedCall(const Instruction &I) {
  return effectOf(I) == Effect::Thread || callsRuntime(I, "poll") ||
         callsRuntime(I, "grid_barrier");
}

} // namespace

uint64_t sizeOf(const GlobalVariable &Variable) {
  return Variable.getDataLayout().getTypeAllocSize(Variable.getValueType());
}

uint64_t Kernel::staticSharedBytes() const {
  uint64_t Bytes = 0;
  for (const GlobalVariable *Variable : Shared)
    Bytes += sizeOf(*Variable);
  return Bytes;
}

std::vector<Kernel> wrapKernels(Module &M) {
  std::vector<Kernel> Kernels;
  for (Function &F : make_early_inc_range(M))
    if (F.hasKernelCallingConv() && !F.isDeclaration())
      Kernels.push_back(wrap(F));
  return Kernels;
}

bool isUnknownCall(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return !Callee ||
         (Callee->isDeclaration() && !Callee->isIntrinsic() && !effectOf(Call));
}

Reach reachOf(Function &Root) {
  Reach Found;
  Found.Functions.insert(&Root);
  for (size_t Next = 0; Next < Found.Functions.size(); ++Next)
    for (Instruction &I : instructions(Found.Functions[Next])) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call)
        continue;
      if (!isUnknownCall(*Call)) {
        if (!Call->getCalledFunction()->isDeclaration())
          Found.Functions.insert(Call->getCalledFunction());
      } else if (!std::exchange(Found.HasUnknownCalls, true)) {
        for (Function &F : *Root.getParent())
          if (!F.isDeclaration() && !F.hasFnAttribute(KernelAttribute) &&
              (F.hasAddressTaken() || !F.hasLocalLinkage()))
            Found.Functions.insert(&F);
      }
    }
  return Found;
}

bool pointsToShared(const Value *Pointer) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/0);
  return all_of(Objects, isShared);
}

void analyzeKernel(Kernel &K) {
  Reach Reached = reachOf(*K.RunThread);
  K.OrderSensitive = Reached.HasUnknownCalls ||
                     !atomicsCommute(Reached.Functions.getArrayRef());
  SetVector<GlobalVariable *> Shared;
  for (Function *F : Reached.Functions)
    for (Instruction &I : instructions(F)) {
      K.OrderSensitive |= isOrderedCall(I);
      if (auto *Local = dyn_cast<AllocaInst>(&I))
        K.FrameBytes += Local->getAllocationSize(F->getDataLayout())
                            .value_or(TypeSize::getZero());
      for (Value *Operand : I.operands())
        if (isShared(Operand) && Operand->getName() != DynamicSharedSymbol)
          Shared.insert(cast<GlobalVariable>(Operand));
    }
  K.Shared.assign(Shared.begin(), Shared.end());
}

} // namespace gpuport

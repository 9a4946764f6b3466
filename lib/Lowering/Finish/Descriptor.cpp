#include "Lowering/Finish/Descriptor.h"

#include "Lowering/Timing/Sketches.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace gpuport {

/// Line tables do not say where a variable is declared; this stands in.
static const Instruction *earliestUse(const Value &V) {
  auto LineOf = [](const Instruction *I) {
    unsigned Line = I && I->getDebugLoc() ? I->getDebugLoc().getLine() : 0;
    return Line ? Line : ~0U;
  };
  const Instruction *Earliest = nullptr;
  for (const User *U : V.users()) {
    const auto *Use = dyn_cast<Instruction>(U);
    if (!Use && isa<ConstantExpr>(U))
      Use = earliestUse(*U);
    if (LineOf(Use) < LineOf(Earliest))
      Earliest = Use;
  }
  return Earliest;
}

Descriptor::Descriptor(Module &M, ArrayRef<Variable> DeviceVariables,
                       const LoweringOptions &Options, SiteTable &Sites)
    : M(M), Options(Options), Sites(Sites) {
  for (GlobalVariable *G : to_vector(make_pointer_range(M.globals())))
    if (isShared(G))
      Shared[G] = describe(*G, "", abi::Space::Shared);
    else if (Options.Check && G->isConstant() && !G->isDeclaration())
      Literals.push_back(ConstantStruct::getAnon({G, int64(sizeOf(*G))}));
  for (const Variable &V : DeviceVariables)
    if (V.IsDefined)
      Variables.push_back(
          describe(*M.getNamedGlobal(V.DeviceSymbol), V.Symbol, V.Where));
}

Constant *Descriptor::int32(uint64_t Number) {
  return ConstantInt::get(Type::getInt32Ty(M.getContext()), Number);
}

Constant *Descriptor::int64(uint64_t Number) {
  return ConstantInt::get(Type::getInt64Ty(M.getContext()), Number);
}

Constant *Descriptor::orNull(Constant *Pointer) {
  return Pointer
             ? Pointer
             : ConstantPointerNull::get(PointerType::getUnqual(M.getContext()));
}

Constant *Descriptor::describe(GlobalVariable &G, StringRef Symbol,
                               abi::Space Where) {
  return ConstantStruct::getAnon(
      {Sites.string(Symbol), Sites.value(earliestUse(G), sourceName(G)),
       orNull(Where == abi::Space::Shared ? nullptr : &G), int64(sizeOf(G)),
       int32(uint32_t(Where))});
}

Function *Descriptor::makeSharedLocator(const Kernel &K) {
  IRBuilder<> B(M.getContext());
  Function *Locate =
      Function::Create(FunctionType::get(B.getVoidTy(), B.getPtrTy(), false),
                       GlobalValue::InternalLinkage, "locate." + K.Symbol, M);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Locate));
  std::vector<GlobalVariable *> All = K.Shared;
  All.push_back(dynamicShared(M));
  for (auto [Index, G] : enumerate(All))
    B.CreateStore(B.CreateThreadLocalAddress(G),
                  B.CreateConstGEP1_64(B.getPtrTy(), Locate->getArg(0), Index));
  B.CreateRetVoid();
  return Locate;
}

Constant *Descriptor::describe(const Kernel &K) {
  (K.RunBlock ? K.RunBlock : K.RunThread)
      ->setLinkage(GlobalValue::InternalLinkage);
  auto Parameters = map_to_vector(K.Parameters, [&](abi::Parameter P) {
    return ConstantStruct::getAnon({int32(P.Offset), int32(P.Size)});
  });
  auto Used = map_to_vector(K.Shared, [&](auto *G) { return Shared.at(G); });
  return ConstantStruct::getAnon(
      {Sites.string(K.Symbol), Sites.string(K.Name), orNull(K.RunThread),
       orNull(K.RunBlock), orNull(K.Warp), orNull(K.CountingWarp),
       makeSharedLocator(K), makeArray(M, Parameters), makeArray(M, Used),
       embedSketch(M, Options.Sketches, K.Symbol), int32(Parameters.size()),
       int32(Used.size()), int32(K.ArgumentBytes), int32(K.staticSharedBytes()),
       int32(K.FrameBytes), int32(K.MaxThreads),
       int32(K.OrderSensitive ? abi::OrderSensitive : 0)});
}

void Descriptor::emit(ArrayRef<Kernel> Kernels) {
  auto Described =
      map_to_vector(Kernels, [&](const Kernel &K) { return describe(K); });
  uint32_t Flags = (Options.Check ? abi::Checked : 0) |
                   (Options.Profile ? abi::Profiled : 0);
  GlobalVariable *Whole =
      makeGlobal(M, ConstantStruct::getAnon(
                        {int32(abi::Version), int32(Flags),
                         Sites.string(Options.Gpu->Name),
                         makeArray(M, Described), makeArray(M, Variables),
                         makeArray(M, Literals), int32(Described.size()),
                         int32(Variables.size()), int32(Literals.size())}));
  Whole->setName(DescriptorSymbol);
  Whole->setLinkage(GlobalValue::ExternalLinkage);
}

} // namespace gpuport

#include "Lowering/Timing/Sketches.h"

#include "Lowering/Common/Optimizer.h"
#include "Lowering/Common/Sites.h"
#include "Lowering/Instructions/Instructions.h"
#include "Lowering/Prepare/Retarget.h"
#include "Lowering/Timing/InstructionCosts.h"
#include "Lowering/Timing/SketchWriter.h"
#include "Lowering/Variants/AmdOptimizer.h"
#include "Lowering/Variants/OptimizedCode.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace gpuport {
namespace {

constexpr unsigned SharedSpace = 3;
constexpr Align WidestAccess = Align::Constant<16>();

/// Gives \p Visit each loop, and its number of turns, or 0 if that is not
/// known.
void forEachLoop(Module &M, function_ref<void(Loop &, unsigned)> Visit) {
  TargetLibraryInfoImpl Library(M.getTargetTriple());
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    DominatorTree Dominators(F);
    LoopInfo Loops(Dominators);
    TargetLibraryInfo Calls(Library);
    AssumptionCache Assumptions(F);
    ScalarEvolution Evolution(F, Calls, Assumptions, Dominators, Loops);
    for (Loop *L : Loops.getLoopsInPreorder())
      Visit(*L, Evolution.getSmallConstantTripCount(L));
  }
}

/// nvcc unrolls a small loop whole if it knows the count, and otherwise by
/// four. LLVM alone would choose other factors.
void unrollAsNvcc(Module &M, Optimizer &Opt) {
  constexpr unsigned Factor = 4, LargestBody = 100, FewTurns = 8,
                     LargestWhole = 600;
  forEachLoop(M, [](Loop &L, unsigned Turns) {
    if (hasUnrollTransformation(&L) != TM_Unspecified || !L.isInnermost())
      return;
    unsigned Size = 0;
    for (BasicBlock *Block : L.blocks())
      Size += Block->size();
    bool IsWhole = Turns && Turns <= FewTurns && Turns * Size <= LargestWhole;
    if (IsWhole || Size <= LargestBody)
      addStringMetadataToLoop(&L, "llvm.loop.unroll.count",
                              IsWhole ? Turns : Factor);
  });
  Opt.run(M, "function(loop-unroll<O3>,sroa,instcombine<no-verify-fixpoint>,"
             "simplifycfg,loop-mssa(licm))");
}

constexpr StringLiteral DivisorPrefix = "gpuport.divisor.";

/// LLVM sees that a divisor which a loop doubles is a power of two, and nvcc
/// does not. So a divisor that a loop computes passes through an opaque call.
void hideDivisors(Module &M) {
  forEachLoop(M, [&](Loop &L, unsigned) {
    for (BasicBlock *Block : L.blocks())
      for (Instruction &I : *Block) {
        if (!I.isIntDivRem() || L.isLoopInvariant(I.getOperand(1)) ||
            isa<CallInst>(I.getOperand(1)))
          continue;
        Type *Ty = I.getType();
        if (!Ty->isIntegerTy())
          continue;
        FunctionCallee Hide = M.getOrInsertFunction(
            (DivisorPrefix + Twine(Ty->getIntegerBitWidth())).str(), Ty, Ty);
        auto *Declared = cast<Function>(Hide.getCallee());
        Declared->setDoesNotAccessMemory();
        Declared->setDoesNotThrow();
        Declared->setWillReturn();
        Declared->setSpeculatable();
        I.setOperand(1, IRBuilder<>(&I).CreateCall(Hide, I.getOperand(1)));
      }
  });
}

void revealDivisors(Module &M, bool OnlyConstants) {
  for (Function &F : make_early_inc_range(M)) {
    if (!F.getName().starts_with(DivisorPrefix))
      continue;
    for (User *U : make_early_inc_range(F.users()))
      if (auto *Call = cast<CallInst>(U);
          !OnlyConstants || isa<Constant>(Call->getArgOperand(0))) {
        Call->replaceAllUsesWith(Call->getArgOperand(0));
        Call->eraseFromParent();
      }
    if (F.use_empty())
      F.eraseFromParent();
  }
}

void inlineEverything(Module &M) {
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    // So that a loop's count is known wherever its step is not.
    F.setMustProgress();
    if (F.hasKernelCallingConv())
      continue;
    F.setLinkage(GlobalValue::InternalLinkage);
    F.setComdat(nullptr);
    F.removeFnAttr(Attribute::OptimizeNone);
    F.removeFnAttr(Attribute::NoInline);
    F.addFnAttr(Attribute::AlwaysInline);
  }
}

void expandBlockOperation(MemIntrinsic &Call) {
  constexpr uint64_t MostUnrolled = 32;
  auto *Copy = dyn_cast<MemTransferInst>(&Call);
  Align Piece = std::min(Call.getDestAlign().valueOrOne(), WidestAccess);
  if (Copy)
    Piece = std::min(Piece, Copy->getSourceAlign().valueOrOne());
  auto *Known = dyn_cast<ConstantInt>(Call.getLength());
  Piece = commonAlignment(Piece, Known ? Known->getZExtValue() : 4);
  IRBuilder<> B(&Call);
  Type *Ty = B.getIntNTy(8 * Piece.value());
  if (Piece > 4)
    Ty = FixedVectorType::get(B.getInt32Ty(), Piece.value() / 4);
  auto Move = [&](Value *Index) {
    Value *Data = Constant::getNullValue(Ty);
    if (Copy)
      Data = B.CreateLoad(Ty, B.CreateGEP(Ty, Copy->getRawSource(), Index));
    B.CreateStore(Data, B.CreateGEP(Ty, Call.getRawDest(), Index));
  };
  Value *Pieces = B.CreateLShr(Call.getLength(), Log2(Piece));
  if (Known && Known->getZExtValue() <= MostUnrolled * Piece.value()) {
    for (uint64_t I = 0; I < Known->getZExtValue() / Piece.value(); ++I)
      Move(B.getInt32(I));
  } else {
    Pieces = B.CreateBinaryIntrinsic(Intrinsic::umax, Pieces,
                                     ConstantInt::get(Pieces->getType(), 1));
    auto [Body, Index] =
        SplitBlockAndInsertSimpleForLoop(Pieces, Call.getIterator());
    B.SetInsertPoint(Body);
    B.SetCurrentDebugLocation(Call.getDebugLoc());
    Move(Index);
  }
  Call.eraseFromParent();
}

/// What the back end and the assembler do before they choose instructions.
void prepareForSelection(Module &M, Optimizer &Opt) {
  for (GlobalVariable &G : M.globals())
    if (G.getAddressSpace() == SharedSpace)
      G.setAlignment(std::max(WidestAccess, G.getAlign().valueOrOne()));
  for (Function &F : M) {
    SmallVector<MemIntrinsic *> Calls;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<MemIntrinsic>(&I))
        Calls.push_back(Call);
    for (MemIntrinsic *Call : Calls)
      expandBlockOperation(*Call);
  }
  Opt.run(M, "function(infer-address-spaces,separate-const-offset-from-gep,"
             "slsr,early-cse,nary-reassociate,early-cse,infer-alignment,"
             "load-store-vectorizer,scalarizer,lower-switch,adce)");
}

} // namespace

Error optimizeForGpu(Module &Device, const Target &Gpu) {
  inlineEverything(Device);
  if (Gpu.Lang == Language::Hip)
    return optimizeForAmd(Device, Gpu, /*Relocatable=*/false);
  Expected<Optimizer> Opt =
      Optimizer::createForGpu(Device.getTargetTriple(), Gpu.Architecture);
  if (!Opt)
    return Opt.takeError();
  Opt->run(Device, "globaldce");
  interceptLibraryCalls(Device, Gpu);
  Opt->run(Device, "function(sroa)");
  hideDivisors(Device);
  Opt->run(Device, "thinlto-pre-link<O3>");
  revealDivisors(Device, /*OnlyConstants=*/true);
  unrollAsNvcc(Device, *Opt);
  revealDivisors(Device, /*OnlyConstants=*/false);
  return Error::success();
}

Expected<Sketches> makeSketches(Module &Optimized, const Target &Gpu,
                                const RegisterCounts &Registers,
                                ArrayRef<std::string> LibraryFolders) {
  Expected<Optimizer> Opt =
      Optimizer::createForGpu(Optimized.getTargetTriple(), Gpu.Architecture);
  if (!Opt)
    return Opt.takeError();
  for (Function &F : Optimized)
    if (!F.hasKernelCallingConv())
      F.deleteBody();
  prepareForSelection(Optimized, *Opt);
  for (Function &F : Optimized)
    if (!F.isDeclaration())
      markCosts(F);
  if (Gpu.Lang == Language::Hip) {
    respellOptimizedCode(Optimized);
    interceptLibraryCalls(Optimized, Gpu);
  }
  lowerTargetInstructions(Optimized, Gpu, Gpu);

  SiteTable Sites(Optimized, LibraryFolders);
  Sketches All;
  for (Function &F : Optimized) {
    if (F.isDeclaration() || !F.hasKernelCallingConv())
      continue;
    Opt->run(F, "sroa,lower-switch,unreachableblockelim,dce,fix-irreducible,"
                "loop-simplify,lcssa");
    All[F.getName()] =
        writeSketch(F, Gpu, Sites, Registers.OfKernel.lookup(F.getName()),
                    Registers.AreEnforced);
  }
  return All;
}

Constant *embedSketch(Module &M, const Sketches *All, StringRef Symbol) {
  if (!All || !All->contains(Symbol))
    return makeArray(M, {});
  const KernelSketch &Sketch = All->at(Symbol);
  GlobalVariable *Bytes = makeGlobal(
      M, ConstantDataArray::getString(M.getContext(), Sketch.Bytes, false));
  Bytes->setAlignment(Align(8));
  SmallVector<Constant *> Table = {Bytes};
  for (const std::string &Name : Sketch.Variables) {
    Constant *Address = M.getNamedGlobal((DevicePrefix + Name).str());
    Table.push_back(Address ? Address
                            : Constant::getNullValue(Bytes->getType()));
  }
  return makeArray(M, Table);
}

} // namespace gpuport

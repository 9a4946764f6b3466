#include "Lowering/Counters/LineProbes.h"

#include "Lowering/Common/Neutral.h"
#include "Lowering/Common/Statements.h"
#include "Lowering/Warp/WarpCode.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace gpuport {
namespace {

/// Its arguments are a condition, and the flags for true and for false.
constexpr StringLiteral Probe = "line_probe";

void callProbe(Instruction &Before, Value *Condition, unsigned IfTrue,
               unsigned IfFalse) {
  NeutralBuilder B(&Before);
  B.SetCurrentDebugLocation({});
  CallInst *Call =
      B.callRuntime(Probe, Effect::Pure, B.getVoidTy(),
                    {Condition, B.getInt32(IfTrue), B.getInt32(IfFalse)});
  // A call that may not return is neither dropped nor moved out of its branch.
  Call->getCalledFunction()->removeFnAttr(Attribute::WillReturn);
}

/// A probe goes before the branch that leads to \p Block, if there is one. The
/// block can then become a select, as it does without coverage.
void probeBlock(BasicBlock &Block, unsigned Flag) {
  BasicBlock *Before = Block.getSinglePredecessor();
  auto *Branch =
      Before ? dyn_cast<BranchInst>(Before->getTerminator()) : nullptr;
  if (!Branch || Branch->isUnconditional())
    return callProbe(*Block.getFirstNonPHIOrDbgOrAlloca(),
                     ConstantInt::getTrue(Block.getContext()), Flag, 0);
  bool IfTrue = Branch->getSuccessor(0) == &Block;
  callProbe(*Branch, Branch->getCondition(), IfTrue ? Flag : 0,
            IfTrue ? 0 : Flag);
}

SmallVector<CallInst *> probesOf(Function &F) {
  SmallVector<CallInst *> Probes;
  for (Instruction &I : instructions(F))
    if (callsRuntime(I, Probe))
      Probes.push_back(cast<CallInst>(&I));
  return Probes;
}

/// Whether \p V could be computed before \p Block, with no harm.
bool canComputeBefore(Value *V, const BasicBlock &Block, unsigned Depth = 12) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || I->getParent() != &Block)
    return true;
  return Depth && !I->mayReadFromMemory() && isSafeToSpeculativelyExecute(I) &&
         all_of(I->operands(), [&](Value *Operand) {
           return canComputeBefore(Operand, Block, Depth - 1);
         });
}

Value *computeBefore(Value *V, const BasicBlock &Block, IRBuilderBase &B) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || I->getParent() != &Block)
    return V;
  Instruction *Copy = I->clone();
  Copy->dropUBImplyingAttrsAndMetadata();
  for (Use &Operand : Copy->operands())
    Operand = computeBefore(Operand, Block, B);
  return B.Insert(Copy);
}

/// The branch before the block of the probe \p Call, if the probe can go there.
BranchInst *placeAbove(CallInst &Call) {
  BasicBlock &Block = *Call.getParent();
  BasicBlock *Before = Block.getSinglePredecessor();
  return Before && canComputeBefore(Call.getArgOperand(0), Block)
             ? dyn_cast<BranchInst>(Before->getTerminator())
             : nullptr;
}

void lift(CallInst &Call, BranchInst &Branch) {
  BasicBlock &Block = *Call.getParent();
  Value *Old = Call.getArgOperand(0);
  IRBuilder<> B(&Branch);
  for (bool Way : {true, false}) {
    auto *Flag = cast<ConstantInt>(Call.getArgOperand(Way ? 1 : 2));
    if (Flag->isZero())
      continue;
    Value *Holds = computeBefore(Old, Block, B);
    if (!Way)
      Holds = B.CreateNot(Holds);
    if (Branch.isConditional())
      Holds = Branch.getSuccessor(0) == &Block
                  ? B.CreateSelect(Branch.getCondition(), Holds, B.getFalse())
                  : B.CreateSelect(Branch.getCondition(), B.getFalse(), Holds);
    callProbe(Branch, Holds, Flag->getZExtValue(), 0);
  }
  Call.eraseFromParent();
  RecursivelyDeleteTriviallyDeadInstructions(Old);
}

bool isUsers(const Function &F, SiteTable &Sites) {
  return F.getSubprogram() && !F.getSubprogram()->isArtificial() &&
         !Sites.isLibrary(F.getSubprogram()->getFile());
}

unsigned lastLineOf(const Function &F) {
  const DISubprogram &Scope = *F.getSubprogram();
  unsigned Last = Scope.getLine();
  for (const Instruction &I : instructions(F))
    if (const DILocation *Loc = I.getDebugLoc();
        Loc && Loc->getFilename() == Scope.getFilename())
      Last = std::max(Last, Loc->getLine());
  return Last;
}

/// "sums::reduce" for "sums::reduce<pair<int, int>>".
StringRef withoutTemplateArguments(StringRef Name) {
  // A kernel is no operator and no member of a class.
  return Name.split('<').first;
}

} // namespace

void LineProbes::insert(Function &F, SiteTable &Sites) {
  DominatorTree Above(F);
  PostDominatorTree Below(F);
  unsigned End = lastLineOf(F);
  // Blocks that always run together share the flag of the first of them.
  DenseMap<const DomTreeNode *, unsigned> FlagOf;
  SmallVector<std::pair<BasicBlock *, unsigned>> Firsts;
  for (const DomTreeNode *Node : depth_first(Above.getRootNode())) {
    const DomTreeNode *Parent = Node->getIDom();
    unsigned Flag = Lines.size();
    if (Parent && Below.dominates(Node->getBlock(), Parent->getBlock())) {
      Flag = FlagOf.at(Parent);
    } else {
      Lines.emplace_back();
      Firsts.emplace_back(Node->getBlock(), Flag);
    }
    FlagOf[Node] = Flag;
    for (const Instruction &I :
         make_filter_range(*Node->getBlock(), isStatement)) {
      const DILocation *Loc = I.getDebugLoc();
      Span Line = {Loc->getFilename().str(), Loc->getLine(), End};
      const DomTreeNode *Earlier = Parent;
      while (Earlier && !Lines[FlagOf.at(Earlier)].contains(Line))
        Earlier = Earlier->getIDom();
      if (!Earlier && !Sites.isLibrary(Loc->getFile()))
        Lines[Flag].insert(std::move(Line));
    }
  }
  for (auto [Block, Flag] : Firsts)
    if (!Lines[Flag].empty())
      probeBlock(*Block, Flag);
}

void LineProbes::insert(Module &M, ArrayRef<Kernel> Kernels, SiteTable &Sites) {
  for (const Kernel &K : Kernels) {
    Span &Place = KernelSpans.emplace_back();
    if (const Function &F = *K.RunThread; isUsers(F, Sites))
      Place = {F.getSubprogram()->getFilename().str(),
               F.getSubprogram()->getLine(), lastLineOf(F)};
  }
  for (Function &F : M)
    if (!F.isDeclaration() && isUsers(F, Sites))
      insert(F, Sites);
}

void LineProbes::lower(Module &M) {
  Type *Byte = Type::getInt8Ty(M.getContext());
  Flags =
      makeGlobal(M, Constant::getNullValue(ArrayType::get(Byte, Lines.size())),
                 /*IsConstant=*/false);
  CanBeSet.resize(Lines.size());
  for (Function &F : M)
    for (CallInst *Call : probesOf(F)) {
      IRBuilder<> B(Call);
      Value *Condition = Call->getArgOperand(0);
      Value *Flag = B.CreateSelect(
          isa<Constant>(Condition) ? Condition : B.CreateFreeze(Condition),
          Call->getArgOperand(1), Call->getArgOperand(2));
      for (Value *Way : drop_begin(Call->args()))
        if (Way == Flag || !isa<ConstantInt>(Flag))
          CanBeSet.set(cast<ConstantInt>(Way)->getZExtValue());
      // Workers that kept storing to one flag would hold each other up.
      Value *Place = B.CreateGEP(Byte, Flags, Flag);
      if (isWarpCode(F))
        B.SetInsertPoint(SplitBlockAndInsertIfThen(
            B.CreateIsNull(B.CreateLoad(Byte, Place)), Call,
            /*Unreachable=*/false,
            MDBuilder(M.getContext()).createUnlikelyBranchWeights()));
      B.CreateStore(B.getInt8(1), Place);
      Call->eraseFromParent();
    }
}

void LineProbes::emitTable(Module &M, ArrayRef<Kernel> Kernels,
                           SiteTable &Sites) const {
  Function *Register = Function::Create(
      FunctionType::get(Type::getVoidTy(M.getContext()), false),
      GlobalValue::InternalLinkage, "gpuport.register_lines", M);
  NeutralBuilder B(BasicBlock::Create(M.getContext(), "", Register));
  std::vector<Constant *> Code, Own;
  for (unsigned Flag : CanBeSet.set_bits())
    for (const Span &Line : Lines[Flag])
      Code.push_back(ConstantStruct::getAnon(
          {Sites.string(Line.File), B.getInt32(Line.Line), B.getInt32(Line.End),
           B.getInt32(Flag)}));
  for (auto [K, Place] : zip_equal(Kernels, KernelSpans))
    if (!Place.File.empty())
      Own.push_back(ConstantStruct::getAnon(
          {Sites.string(Place.File),
           Sites.string(withoutTemplateArguments(K.Name)),
           K.RunBlock ? K.RunBlock : K.RunThread, B.getInt32(Place.Line),
           B.getInt32(Place.End)}));
  Constant *Table = ConstantStruct::getAnon(
      {makeArray(M, Code), makeArray(M, Own), Flags, B.getInt32(Code.size()),
       B.getInt32(Own.size()), B.getInt32(Lines.size())});
  B.callRuntime("register_lines", Effect::Memory, B.getVoidTy(),
                {makeGlobal(M, Table)});
  B.CreateRetVoid();
  appendToGlobalCtors(M, Register, /*Priority=*/1);
}

bool isLineProbe(const Instruction &I) { return callsRuntime(I, Probe); }

bool eraseLineProbes(Function &F) {
  SmallVector<CallInst *> Probes = probesOf(F);
  for (CallInst *Call : Probes) {
    Value *Condition = Call->getArgOperand(0);
    Call->eraseFromParent();
    RecursivelyDeleteTriviallyDeadInstructions(Condition);
  }
  return !Probes.empty();
}

bool liftLineProbes(Function &F, function_ref<void(Function &)> FoldBranches) {
  if (none_of(probesOf(F), [](CallInst *Call) { return placeAbove(*Call); }))
    return false;
  ValueToValueMapTy Copies;
  Function *Plain = CloneFunction(&F, Copies);
  SmallVector<std::pair<BasicBlock *, WeakVH>> Blocks;
  for (BasicBlock *Block : post_order(&F))
    Blocks.emplace_back(Block, Copies.lookup(Block));
  eraseLineProbes(*Plain);
  FoldBranches(*Plain);

  bool Lifted = false;
  for (const auto &[Block, Copy] : Blocks) {
    SmallVector<CallInst *> Probes;
    for (Instruction &I : *Block)
      if (!Copy && callsRuntime(I, Probe))
        Probes.push_back(cast<CallInst>(&I));
    for (CallInst *Call : Probes)
      if (BranchInst *Branch = placeAbove(*Call)) {
        lift(*Call, *Branch);
        Lifted = true;
      }
  }
  Plain->eraseFromParent();
  return Lifted;
}

} // namespace gpuport

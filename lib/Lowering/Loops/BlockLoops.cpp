#include "Lowering/Loops/BlockLoops.h"

#include "Lowering/Finish/ThreadState.h"
#include "Lowering/Loops/Regions.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace gpuport {
namespace {

/// Unrolls a thread's short loops, so that the loop over threads is innermost.
/// Nothing here copies a barrier into a branch.
constexpr StringLiteral Flatten =
    "instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-rotate,indvars,"
    "loop-unroll-full),sroa<modify-cfg>,early-cse,"
    "instcombine<no-verify-fixpoint>,simplifycfg";

bool waitsOnlyAtOwnBarriers(Function &Thread) {
  Reach Reached = reachOf(Thread);
  if (Reached.HasUnknownCalls)
    return false;
  for (Function *F : Reached.Functions)
    for (Instruction &I : instructions(F)) {
      if (auto *Local = dyn_cast<AllocaInst>(&I);
          Local && !Local->isStaticAlloca())
        return false;
      bool IsReplaced = coordinateOf(I) || callsRuntime(I, "barrier");
      if (IsReplaced ? F != &Thread : effectOf(I) > Effect::Memory)
        return false;
    }
  return true;
}

bool isBarrier(const Instruction &I) { return callsRuntime(I, "barrier"); }

bool allReachBarriers(Function &Thread, const BlockUniformity &Uniformity) {
  return all_of(instructions(Thread), [&](const Instruction &I) {
    return !isBarrier(I) || Uniformity.isReachedByAll(I.getParent());
  });
}

/// Whether a loop over the threads would have another inside it, which keeps
/// LLVM from vectorising it.
bool hasLongInnerLoop(Function &Thread) {
  DominatorTree Dominators(Thread);
  LoopInfo Loops(Dominators);
  TargetLibraryInfoImpl LibraryImpl(Thread.getParent()->getTargetTriple());
  TargetLibraryInfo Library(LibraryImpl);
  AssumptionCache Assumptions(Thread);
  ScalarEvolution Evolution(Thread, Library, Assumptions, Dominators, Loops);
  constexpr unsigned MostUnrolled = 33;
  return any_of(Loops.getLoopsInPreorder(), [&](const Loop *L) {
    return Evolution.getSmallConstantTripCount(L) - 1 >= MostUnrolled &&
           none_of(L->blocks(),
                   [](BasicBlock *Block) { return any_of(*Block, isBarrier); });
  });
}

class BlockBuilder {
public:
  BlockBuilder(Function &Thread, Regions Cut)
      : Thread(Thread), Cut(std::move(Cut)), B(Thread.getContext()) {}

  Function *build();
  uint64_t frameBytes() const { return FrameBytes; }

private:
  /// One of the three loops over a block's threads.
  struct Counter {
    PHINode *Index;
    Value *Limit;
  };

  void declare();
  void layOutFrames();
  void buildRegion(unsigned Number);
  Counter openLoop(Coordinate Size);
  Instruction *closeLoop(const Counter &Loop);
  std::vector<BasicBlock *> cloneRegion(BasicBlock *Entry, BasicBlock *End,
                                        ValueToValueMapTy &Map);
  Value *inFrame(AllocaInst *Home, Value *Rank);
  void copy(Type *T, Value *To, Value *From);
  void markParallel(Instruction &Backedge, ArrayRef<BasicBlock *> Body);
  BasicBlock *newBlock(const Twine &Name = "") {
    return BasicBlock::Create(B.getContext(), Name, Block);
  }
  Value *&coordinate(Coordinate Which) { return Coordinates[Which]; }
  AllocaInst *newVariable(Type *T) {
    return IRBuilder<>(&Block->getEntryBlock(), Block->getEntryBlock().begin())
        .CreateAlloca(T);
  }

  Function &Thread;
  const Regions Cut;
  IRBuilder<> B;
  Function *Block = nullptr;
  /// Where each region starts, and last where the block returns.
  std::vector<BasicBlock *> Starts;
  /// The number of the region that comes next.
  Value *Next = nullptr;
  Value *ThreadCount = nullptr;
  SmallDenseMap<Coordinate, Value *, 16> Coordinates;
  /// Each thread's copies of a variable lie side by side, from this offset
  /// times the number of threads.
  DenseMap<AllocaInst *, uint64_t> FrameOffsets;
  uint64_t FrameBytes = 0;
  DenseMap<AllocaInst *, Value *> BlockCopies;
};

uint64_t strideOf(const AllocaInst &Home) {
  return alignTo(*Home.getAllocationSize(Home.getDataLayout()),
                 Home.getAlign());
}

void BlockBuilder::declare() {
  Block = Function::Create(
      FunctionType::get(B.getVoidTy(),
                        {B.getPtrTy(), B.getPtrTy(), B.getPtrTy()}, false),
      GlobalValue::ExternalLinkage, Thread.getName() + ".block",
      Thread.getParent());
  Block->setAttributes(Thread.getAttributes());
  Block->addParamAttr(2, Attribute::NoAlias);
  B.SetInsertPoint(newBlock());
  for (Coordinate Which :
       enum_seq_inclusive(Coordinate::BlockX, Coordinate::Cooperative,
                          force_iteration_on_noniterable_enum)) {
    coordinate(Which) = loadBlockCoordinate(B, Block->getArg(1), Which);
    if (Which < Coordinate::BlockSizeX || Which > Coordinate::BlockSizeZ)
      continue;
    // Knowing how short the loops are, LLVM need not guard against overflow.
    constexpr unsigned PastLargest = 1025;
    cast<Instruction>(coordinate(Which))
        ->setMetadata(LLVMContext::MD_range,
                      MDBuilder(B.getContext())
                          .createRange(APInt(32, 1), APInt(32, PastLargest)));
  }
  ThreadCount = B.CreateZExt(
      B.CreateNUWMul(B.CreateNUWMul(coordinate(Coordinate::BlockSizeX),
                                    coordinate(Coordinate::BlockSizeY)),
                     coordinate(Coordinate::BlockSizeZ)),
      B.getInt64Ty());
  Next = newVariable(B.getInt32Ty());
}

void BlockBuilder::layOutFrames() {
  std::vector<AllocaInst *> PerThread;
  // With no barrier, each thread is done before the next needs its arrays.
  for (AllocaInst *Local : Cut.Locals)
    if (Cut.Entries.size() > 1)
      PerThread.push_back(Local);
    else
      BlockCopies[Local] = B.Insert(Local->clone());
  for (const Carried &Value : Cut.Values)
    if (Value.IsUniform)
      BlockCopies[Value.Home] = newVariable(Value.Home->getAllocatedType());
    else
      PerThread.push_back(Value.Home);
  // The most aligned come first, so that any number of threads keeps them so.
  for (unsigned Power = Value::MaxAlignmentExponent + 1; Power--;)
    for (AllocaInst *Home : PerThread)
      if (Log2(Home->getAlign()) == Power) {
        FrameOffsets[Home] = FrameBytes;
        FrameBytes += strideOf(*Home);
      }
}

Value *BlockBuilder::inFrame(AllocaInst *Home, Value *Rank) {
  Value *Column = B.CreateInBoundsPtrAdd(
      Block->getArg(2),
      B.CreateMul(ThreadCount, B.getInt64(FrameOffsets[Home])));
  return B.CreateInBoundsGEP(ArrayType::get(B.getInt8Ty(), strideOf(*Home)),
                             Column, B.CreateZExt(Rank, B.getInt64Ty()));
}

void BlockBuilder::copy(Type *T, Value *To, Value *From) {
  B.CreateStore(B.CreateLoad(T, From), To);
}

BlockBuilder::Counter BlockBuilder::openLoop(Coordinate Size) {
  BasicBlock *Before = B.GetInsertBlock(), *Header = newBlock("threads");
  B.CreateBr(Header);
  B.SetInsertPoint(Header);
  PHINode *Index = B.CreatePHI(B.getInt32Ty(), 2);
  Index->addIncoming(B.getInt32(0), Before);
  return {Index, coordinate(Size)};
}

Instruction *BlockBuilder::closeLoop(const Counter &Loop) {
  Value *Following = B.CreateAdd(Loop.Index, B.getInt32(1), "", true, true);
  Loop.Index->addIncoming(Following, B.GetInsertBlock());
  BasicBlock *After = newBlock();
  Instruction *Backedge = B.CreateCondBr(B.CreateICmpULT(Following, Loop.Limit),
                                         Loop.Index->getParent(), After);
  B.SetInsertPoint(After);
  return Backedge;
}

/// Each way out of the copy notes which region is next, and goes to \p End.
std::vector<BasicBlock *> BlockBuilder::cloneRegion(BasicBlock *Entry,
                                                    BasicBlock *End,
                                                    ValueToValueMapTy &Map) {
  SetVector<BasicBlock *> Originals;
  Originals.insert(Entry);
  for (size_t I = 0; I < Originals.size(); ++I)
    for (BasicBlock *Successor : successors(Originals[I]))
      if (!Cut.Entries.contains(Successor))
        Originals.insert(Successor);

  std::vector<BasicBlock *> Copies;
  ValueToValueMapTy Cloned;
  for (BasicBlock *Original : Originals) {
    BasicBlock *Copy = CloneBasicBlock(Original, Cloned, "", Block);
    Map[Original] = Copies.emplace_back(Copy);
    for (PHINode &Phi : Copy->phis())
      Phi.removeIncomingValueIf(
          [&](unsigned I) {
            return !Originals.contains(Phi.getIncomingBlock(I));
          },
          /*DeletePHIIfEmpty=*/false);
    Instruction *Last = Copy->getTerminator();
    BasicBlock *Successor = Original->getSingleSuccessor();
    if (isa<ReturnInst>(Last) || Cut.Entries.contains(Successor)) {
      IRBuilder<> Exit(Last);
      Exit.CreateStore(
          B.getInt32(find(Cut.Entries, Successor) - Cut.Entries.begin()), Next);
      Exit.CreateBr(End);
      Last->eraseFromParent();
    }
    for (Instruction &I : *Original) {
      std::optional<Coordinate> Which = coordinateOf(I);
      if (Which)
        Map[&I] = coordinate(*Which);
      if (Which || isa<AllocaInst>(I))
        cast<Instruction>(Cloned[&I])->eraseFromParent();
      else if (!I.isTerminator())
        Map[&I] = Cloned[&I];
    }
  }
  Map[Thread.getArg(0)] = Block->getArg(0);
  remapInstructionsInBlocks(Copies, Map);
  return Copies;
}

/// Threads do not depend on each other between barriers, so the vectoriser has
/// no need to prove it.
void BlockBuilder::markParallel(Instruction &Backedge,
                                ArrayRef<BasicBlock *> Body) {
  LLVMContext &Context = B.getContext();
  auto Option = [&](StringRef Name, Metadata *Value) {
    return MDNode::get(Context, {MDString::get(Context, Name), Value});
  };
  bool IsIndependent = Cut.Locals.empty() || Cut.Entries.size() > 1;
  MDNode *Group = MDNode::getDistinct(Context, {});
  for (BasicBlock *Part : Body)
    for (Instruction &I : *Part)
      if (IsIndependent && isa<LoadInst, StoreInst>(I) && !I.isAtomic())
        I.setMetadata(LLVMContext::MD_access_group, Group);
  // A row of a block may be just one vector long.
  MDNode *Loop = MDNode::getDistinct(
      Context, {nullptr, Option("llvm.loop.parallel_accesses", Group),
                Option("llvm.loop.interleave.count",
                       ConstantAsMetadata::get(B.getInt32(1)))});
  Loop->replaceOperandWith(0, Loop);
  Backedge.setMetadata(LLVMContext::MD_loop, Loop);
}

void BlockBuilder::buildRegion(unsigned Number) {
  ValueToValueMapTy Map;
  DenseMap<AllocaInst *, Value *> AtStart;
  B.SetInsertPoint(Starts[Number]);
  for (const Carried &V : Cut.Values)
    if (V.IsUniform)
      AtStart[V.Home] =
          B.CreateLoad(V.Home->getAllocatedType(), BlockCopies[V.Home]);

  Counter Z = openLoop(Coordinate::BlockSizeZ);
  Counter Y = openLoop(Coordinate::BlockSizeY);
  Counter X = openLoop(Coordinate::BlockSizeX);
  auto Step = [&](Value *Outer, const Counter &Inner) {
    return B.CreateAdd(B.CreateMul(Outer, Inner.Limit, "", true, true),
                       Inner.Index, "", true, true);
  };
  Value *Rank = Step(Step(Z.Index, Y), X);
  coordinate(Coordinate::ThreadX) = X.Index;
  coordinate(Coordinate::ThreadY) = Y.Index;
  coordinate(Coordinate::ThreadZ) = Z.Index;
  coordinate(Coordinate::Rank) = Rank;
  for (AllocaInst *Local : Cut.Locals)
    Map[Local] = FrameOffsets.contains(Local) ? inFrame(Local, Rank)
                                              : BlockCopies[Local];
  for (const Carried &V : Cut.Values) {
    Type *T = V.Home->getAllocatedType();
    Value *Own = Map[V.Home] = newVariable(T);
    if (V.IsUniform)
      B.CreateStore(AtStart[V.Home], Own);
    else
      copy(T, Own, inFrame(V.Home, Rank));
  }

  BasicBlock *End = newBlock("thread.end");
  std::vector<BasicBlock *> Body = cloneRegion(Cut.Entries[Number], End, Map);
  B.CreateBr(Body.front());
  B.SetInsertPoint(End);
  for (const Carried &V : Cut.Values) {
    // The first store is the one above.
    if (count_if(Map[V.Home]->users(), IsaPred<StoreInst>) > 1)
      copy(V.Home->getAllocatedType(),
           V.IsUniform ? BlockCopies[V.Home] : inFrame(V.Home, Rank),
           Map[V.Home]);
  }
  append_values(Body, X.Index->getParent(), End);
  markParallel(*closeLoop(X), Body);
  closeLoop(Y);
  closeLoop(Z);

  SwitchInst *Onward =
      B.CreateSwitch(B.CreateLoad(B.getInt32Ty(), Next), Starts.back());
  for (BasicBlock *Exit : predecessors(End))
    if (auto *Note =
            dyn_cast_or_null<StoreInst>(Exit->getTerminator()->getPrevNode())) {
      auto *To = cast<ConstantInt>(Note->getValueOperand());
      if (To->getZExtValue() < Cut.Entries.size())
        Onward->addCase(To, Starts[To->getZExtValue()]);
    }
}

Function *BlockBuilder::build() {
  declare();
  layOutFrames();
  for (size_t I = 0; I <= Cut.Entries.size(); ++I)
    Starts.push_back(newBlock("region"));
  B.CreateBr(Starts.front());
  IRBuilder<>(Starts.back()).CreateRetVoid();
  for (unsigned Number = 0; Number < Cut.Entries.size(); ++Number)
    buildRegion(Number);
  return Block;
}

} // namespace

bool suitsBlockLoops(Function &Thread) {
  return waitsOnlyAtOwnBarriers(Thread) && !hasLongInnerLoop(Thread) &&
         allReachBarriers(Thread, BlockUniformity(Thread));
}

void formBlockLoops(Kernel &K, Optimizer &Opt) {
  Function &Thread = *K.RunThread;
  if (!waitsOnlyAtOwnBarriers(Thread))
    return;
  stripDebugInfo(Thread);
  Opt.run(Thread, Flatten);
  BlockUniformity Uniformity(Thread);
  if (!allReachBarriers(Thread, Uniformity))
    return;
  BlockBuilder Builder(Thread, cutAtBarriers(Thread, Uniformity));
  K.RunBlock = Builder.build();
  K.FrameBytes = Builder.frameBytes();
  std::exchange(K.RunThread, nullptr)->eraseFromParent();
}

} // namespace gpuport

#include "Lowering/Timing/SketchWriter.h"

#include "Lowering/Common/Neutral.h"
#include "Lowering/Timing/LoopShapes.h"
#include "Lowering/Timing/Steering.h"
#include "Lowering/Timing/StepWriter.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace gpuport {
namespace {

/// The assembler turns a branch around so few instructions into predicates.
constexpr unsigned MostPredicated = 8;
/// It unrolls once more a loop of so few, which nvcc has unrolled already.
constexpr unsigned MostUnrolledAgain = 32;

void endBlocksAtBarriers(Function &F) {
  SmallVector<Instruction *> Barriers;
  for (Instruction &I : instructions(F))
    if (effectOf(I) == Effect::Barrier)
      Barriers.push_back(&I);
  for (Instruction *Barrier : Barriers)
    Barrier->getParent()->splitBasicBlock(Barrier->getNextNode());
}

template <class T>
void append(std::string &Bytes, sketch::Array<T> &Where, ArrayRef<T> Elements) {
  Bytes.resize(alignTo(Bytes.size(), 8));
  Where = {uint32_t(Bytes.size()), uint32_t(Elements.size())};
  Bytes.append(reinterpret_cast<const char *>(Elements.data()),
               Elements.size() * sizeof(T));
}

class SketchWriter {
public:
  SketchWriter(Function &F, const Target &Gpu, SiteTable &Sites)
      : Gpu(Gpu), Dominators(F), LoopNest(Dominators),
        Order(orderBlocks(F, LoopNest)), Writer(F, Sites) {}

  KernelSketch write(sketch::Header Head);

private:
  void describeLoop(const Loop &L);
  sketch::Edge edge(const BasicBlock &From, const BasicBlock &To);
  void writeBlock(const BasicBlock &Block);
  void predicate(const BasicBlock &Block);
  void sizeLoop(const Loop &L);
  double slotsIn(const sketch::Block &Block) const;
  sketch::Block &blockFor(const BasicBlock *Block) {
    return Blocks[Numbers.at(Block)];
  }
  sketch::Step &branchOf(const BasicBlock *Block) {
    return Writer.Steps[blockFor(Block).EndStep - 1];
  }

  const Target &Gpu;
  DominatorTree Dominators;
  LoopInfo LoopNest;
  std::vector<BasicBlock *> Order;
  StepWriter Writer;
  DenseMap<const BasicBlock *, uint32_t> Numbers;
  DenseMap<const Loop *, uint32_t> LoopNumbers;
  DenseSet<const Value *> Steady, Bounds;
  std::vector<sketch::Move> Moves;
  std::vector<sketch::Block> Blocks;
  std::vector<sketch::Loop> Loops;
};

void SketchWriter::describeLoop(const Loop &L) {
  LoopShape Shape = shapeOf(L);
  Steady.insert_range(Shape.Steady);
  for (const ICmpInst *Bound : Shape.Bounds)
    if (LoopNest.getLoopFor(Bound->getParent()) == &L)
      Bounds.insert(Bound);
  uint32_t First = Numbers.at(L.getHeader());
  LoopNumbers[&L] = Loops.size();
  Loops.push_back({.FirstBlock = First,
                   .LastBlock = First + L.getNumBlocks() - 1,
                   .SteadyMoves = Shape.Steady.size(),
                   .IsCounted = Shape.IsCounted,
                   .Waits = Shape.Waits && Shape.Bounds.empty()});
}

sketch::Edge SketchWriter::edge(const BasicBlock &From, const BasicBlock &To) {
  uint32_t First = Moves.size();
  for (bool AreSteady : {true, false})
    for (const PHINode &Phi : To.phis())
      if (Steady.contains(&Phi) == AreSteady) {
        Registers Targets = Writer.registersOf(&Phi);
        Registers Sources =
            Writer.registersOf(Phi.getIncomingValueForBlock(&From));
        for (auto [Target, Source] : zip(Targets, Sources))
          Moves.push_back({Target, Source, bitsOf(Phi.getType())});
      }
  return {Numbers.at(&To), First, uint32_t(Moves.size())};
}

void SketchWriter::writeBlock(const BasicBlock &Block) {
  const Loop *L = LoopNest.getLoopFor(&Block);
  sketch::Block Written = {.FirstStep = uint32_t(Writer.Steps.size()),
                           .Ways = {{sketch::None}, {sketch::None}},
                           .Loop = L ? LoopNumbers.at(L) : sketch::None};
  Writer.beginBlock();
  for (const Instruction &I : Block) {
    Writer.write(I);
    if (Bounds.contains(&I))
      Writer.writeBound(cast<ICmpInst>(I));
  }
  const auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
  bool Chooses = Branch && Branch->isConditional();
  bool Repeats = L && L->isLoopLatch(&Block);
  if (Chooses) {
    Written.Condition = Writer.registersOf(Branch->getCondition())[0];
    Written.Ways[1] = edge(Block, *Branch->getSuccessor(0));
  }
  if (Branch)
    Written.Ways[0] = edge(Block, *Branch->getSuccessor(Chooses));
  Written.JoinsNext = Branch && !Chooses && !Repeats;
  if (!Written.JoinsNext) {
    // Lanes that may part also need to be told where they meet again.
    bool MayPart = Chooses && !(L && L->isLoopExiting(&Block)) &&
                   !isWarpUniform(*Branch->getCondition());
    Writer.writeBranch(*Block.getTerminator(), Written.Condition,
                       MayPart ? 3 : 1);
  }
  Written.EndStep = Writer.Steps.size();
  Blocks.push_back(Written);
}

double SketchWriter::slotsIn(const sketch::Block &Block) const {
  double Slots = 0;
  for (uint32_t I = Block.FirstStep; I < Block.EndStep; ++I)
    Slots += Writer.Steps[I].Count *
             performanceOf(Gpu).costOf(Writer.Steps[I].Kind).Slots;
  return Slots;
}

/// Makes the branch that ends \p Block free, if its arms are short.
void SketchWriter::predicate(const BasicBlock &Block) {
  const auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
  if (!Branch || !Branch->isConditional())
    return;
  SmallVector<const BasicBlock *, 2> Arms, Ends;
  for (const BasicBlock *Next : successors(&Block)) {
    bool IsArm = Next->getSinglePredecessor() && Next->getSingleSuccessor() &&
                 blockFor(Next).JoinsNext &&
                 blockFor(Next).Loop == blockFor(&Block).Loop &&
                 slotsIn(blockFor(Next)) <= MostPredicated &&
                 none_of(*Next, [](const Instruction &I) {
                   return effectOf(I) == Effect::Barrier;
                 });
    if (IsArm)
      Arms.push_back(Next);
    Ends.push_back(IsArm ? Next->getSingleSuccessor() : Next);
  }
  if (Ends[0] != Ends[1])
    return;
  blockFor(&Block).JoinsNext = true;
  branchOf(&Block).Kind = InstructionKind::Free;
  for (const BasicBlock *Arm : Arms)
    blockFor(Arm).IsPredicated = true;
}

void SketchWriter::sizeLoop(const Loop &L) {
  sketch::Loop &Described = Loops[LoopNumbers.at(&L)];
  double Slots = 0;
  for (const BasicBlock *Block : L.blocks())
    Slots += slotsIn(blockFor(Block));
  // Enough for a lane that reads floats in order to cross a line.
  constexpr unsigned Small = 16;
  Described.SampleTurns = !L.isInnermost() ? 4 : Slots <= Small ? 32 : 8;
  Described.Unrolling = 1;
  bool WasUnrolled = any_of(L.getHeader()->phis(), [](const PHINode &Phi) {
    return Phi.getName().starts_with("niter");
  });
  bool HasConstantCount = any_of(*L.getHeader(), [&](const Instruction &I) {
    return Bounds.contains(&I) && I.getName().ends_with(".3");
  });
  if (Gpu.Lang != Language::Cuda || L.getNumBlocks() > 1 ||
      Slots > MostUnrolledAgain || !(WasUnrolled || HasConstantCount))
    return;
  Described.Unrolling = 4;
}

KernelSketch SketchWriter::write(sketch::Header Head) {
  for (auto [Number, Block] : enumerate(Order))
    Numbers[Block] = Number;
  for (const Loop *L : LoopNest.getLoopsInPreorder())
    describeLoop(*L);
  for (const BasicBlock *Block : Order)
    writeBlock(*Block);
  for (const BasicBlock *Block : Order)
    predicate(*Block);
  for (const Loop *L : LoopNest.getLoopsInPreorder())
    sizeLoop(*L);

  Head.OmitsCalls = Writer.OmitsCalls;
  Head.RegisterCount = Writer.RegisterCount;
  Head.SharedBytes = Writer.SharedBytes;
  Head.LocalBytes = Writer.LocalBytes;
  std::string Bytes(sizeof Head, 0);
  append(Bytes, Head.Steps, ArrayRef(Writer.Steps));
  append(Bytes, Head.Moves, ArrayRef(Moves));
  append(Bytes, Head.Blocks, ArrayRef(Blocks));
  append(Bytes, Head.Loops, ArrayRef(Loops));
  append(Bytes, Head.Constants, ArrayRef(Writer.Constants));
  append(Bytes, Head.Arguments, ArrayRef(Writer.Arguments));
  append(Bytes, Head.Lines, ArrayRef(Writer.Lines));
  append(Bytes, Head.Text, ArrayRef(Writer.Text));
  append(Bytes, Head.Literals, ArrayRef(Writer.Literals));
  std::memcpy(Bytes.data(), &Head, sizeof Head);
  return {std::move(Bytes), std::move(Writer.Variables)};
}

} // namespace

KernelSketch writeSketch(Function &Kernel, const Target &Gpu, SiteTable &Sites,
                         unsigned MachineRegisters, bool EnforcesRegisters) {
  endBlocksAtBarriers(Kernel);
  return SketchWriter(Kernel, Gpu, Sites)
      .write({.MachineRegisters = MachineRegisters,
              .EnforcesRegisters = EnforcesRegisters});
}

} // namespace gpuport

#include "Lowering/Finish/ThreadState.h"

#include "Lowering/Common/Kernel.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace gpuport {
namespace {

// Coordinates are numbered as the fields of abi::Thread and abi::Block lie.
constexpr unsigned FirstOfBlock = unsigned(Coordinate::BlockX);
static_assert(offsetof(abi::Thread, Rank) == 4 * unsigned(Coordinate::Rank));
static_assert(offsetof(abi::Block, Cooperative) ==
              4 * (unsigned(Coordinate::Cooperative) - FirstOfBlock));

Value *field(IRBuilderBase &B, Value *Object, size_t Offset) {
  return B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Object, Offset);
}

Value *loadThread(IRBuilderBase &B) {
  Module &M = *B.GetInsertBlock()->getModule();
  return B.CreateLoad(
      B.getPtrTy(),
      B.CreateThreadLocalAddress(runtimeThreadLocal(M, "__gpuport_thread")));
}

using FunctionSet = DenseSet<const Function *>;

/// Whether lanes may meet at \p I, or below it.
bool mayMeet(const Instruction &I, const FunctionSet &Meeting) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && (effectOf(I) == Effect::Collective || isUnknownCall(*Call) ||
                  Meeting.contains(Call->getCalledFunction()));
}

FunctionSet functionsThatMeet(Module &M) {
  FunctionSet Meeting;
  for (bool Grew = true; std::exchange(Grew, false);)
    for (Function &F : M)
      if (!Meeting.contains(&F) && any_of(instructions(F), [&](Instruction &I) {
            return mayMeet(I, Meeting);
          }))
        Grew = Meeting.insert(&F).second;
  return Meeting;
}

/// Builds a function's abi::Position. Reverse post-order numbers its loops and
/// operations so that one which can follow another has the larger number.
class PositionRecorder {
public:
  explicit PositionRecorder(Function &F)
      : F(F), Dominators(F), Loops(Dominators) {}

  void run(const FunctionSet &Meeting);

private:
  Value *iterationOf(const Loop &L);
  SmallVector<Value *> wordsAt(Instruction &Call);
  Value *word(uint64_t Number) {
    return ConstantInt::get(Type::getInt64Ty(F.getContext()), Number);
  }

  Function &F;
  DominatorTree Dominators;
  LoopInfo Loops;
  DenseMap<const Value *, uint64_t> Numbers;
  DenseMap<const Loop *, Value *> Iterations;
};

Value *PositionRecorder::iterationOf(const Loop &L) {
  Value *&Known = Iterations[&L];
  if (Known)
    return Known;
  BasicBlock *Header = L.getHeader();
  IRBuilder<> B(Header, Header->begin());
  PHINode *Count = B.CreatePHI(B.getInt64Ty(), 2, "iteration");
  B.SetInsertPoint(Header->getFirstInsertionPt());
  Value *Next = B.CreateAdd(Count, word(1));
  for (BasicBlock *From : predecessors(Header))
    Count->addIncoming(L.contains(From) ? Next : word(0), From);
  return Known = Count;
}

SmallVector<Value *> PositionRecorder::wordsAt(Instruction &Call) {
  SmallVector<Value *> Words = {word(Numbers[&Call])};
  for (const Loop *L = Loops.getLoopFor(Call.getParent()); L;
       L = L->getParentLoop())
    Words.append({iterationOf(*L), word(Numbers[L->getHeader()])});
  Words.push_back(word(Words.size()));
  std::ranges::reverse(Words);
  return Words;
}

void PositionRecorder::run(const FunctionSet &Meeting) {
  SmallVector<Instruction *> Calls;
  unsigned Deepest = 0;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    Numbers.try_emplace(Block, Numbers.size());
    Deepest = std::max(Deepest, Loops.getLoopDepth(Block));
    for (Instruction &I : *Block)
      if (mayMeet(I, Meeting)) {
        Numbers.try_emplace(&I, Numbers.size());
        Calls.push_back(&I);
      }
  }

  IRBuilder<> B(&F.getEntryBlock().front());
  size_t MostWords = 2 * Deepest + 1;
  AllocaInst *Position = B.CreateAlloca(
      ArrayType::get(B.getInt64Ty(), sizeof(abi::Position) / 8 + MostWords));
  Value *At = field(B, loadThread(B), offsetof(abi::Thread, At));
  B.CreateStore(B.CreateLoad(B.getPtrTy(), At), Position);
  for (Instruction *Call : Calls) {
    SmallVector<Value *> Words = wordsAt(*Call);
    B.SetInsertPoint(Call);
    for (auto [Index, Word] : enumerate(Words))
      B.CreateStore(
          Word, field(B, Position, offsetof(abi::Position, Count) + 8 * Index));
    B.CreateStore(Position, At);
  }
}

} // namespace

void recordThreadState(Module &M, SiteTable &Sites) {
  FunctionSet Meeting = functionsThatMeet(M);
  for (Function &F : M) {
    if (Meeting.contains(&F))
      PositionRecorder(F).run(Meeting);
    for (Instruction &I : instructions(F)) {
      std::optional<Effect> Does = effectOf(I);
      if (!Does || Does == Effect::Pure || Does == Effect::Memory)
        continue;
      IRBuilder<> B(&I);
      B.CreateStore(Sites.pointer(I),
                    field(B, loadThread(B), offsetof(abi::Thread, Where)));
    }
  }
}

Value *loadBlockCoordinate(IRBuilderBase &B, Value *Group, Coordinate Which) {
  return B.CreateLoad(B.getInt32Ty(),
                      field(B, Group, 4 * (unsigned(Which) - FirstOfBlock)));
}

static Value *loadCoordinate(IRBuilderBase &B, Coordinate Which) {
  Value *Thread = loadThread(B);
  if (Which < Coordinate::BlockX)
    return B.CreateLoad(B.getInt32Ty(), field(B, Thread, 4 * unsigned(Which)));
  Value *Group = B.CreateLoad(B.getPtrTy(),
                              field(B, Thread, offsetof(abi::Thread, Group)));
  return loadBlockCoordinate(B, Group, Which);
}

void readCoordinatesFromThread(Module &M) {
  for (Function &F : M) {
    SmallDenseMap<Coordinate, Value *> Loaded;
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (std::optional<Coordinate> Which = coordinateOf(I)) {
        Value *&Known = Loaded[*Which];
        if (!Known) {
          IRBuilder<> B(&F.getEntryBlock().front());
          Known = loadCoordinate(B, *Which);
        }
        I.replaceAllUsesWith(Known);
        I.eraseFromParent();
      }
  }
}

} // namespace gpuport

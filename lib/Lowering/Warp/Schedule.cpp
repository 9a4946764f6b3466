#include "Lowering/Warp/Schedule.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace gpuport {

Schedule::Schedule(Function &F) : Above(F), Below(F), Loops(Above) {
  ReversePostOrderTraversal<Function *> Traversal(&F);
  IsReducible = !containsIrreducibleCFG<BasicBlock *>(Traversal, Loops);
  Order.assign(Traversal.begin(), Traversal.end());
  for (BasicBlock *Block : Order)
    Nodes[Block].IsHeader = Loops.isLoopHeader(Block);
  if (!IsReducible)
    return;

  for (BasicBlock *Block : drop_begin(Order)) {
    BasicBlock *Parent = Above.getNode(Block)->getIDom()->getBlock();
    bool IsAfterLoop = false;
    for (Loop *L = Loops.getLoopFor(Parent); L && !L->contains(Block);
         L = L->getParentLoop()) {
      Parent = L->getHeader();
      IsAfterLoop = true;
    }
    (IsAfterLoop ? Nodes[Parent].AfterLoop : Nodes[Parent].Children)
        .push_back(Block);
    BlockSet Between;
    Nodes[Block].Parent = Parent;
    Nodes[Block].IsCertain =
        Below.dominates(Block, Parent) && meetsAt(Parent, Block, Between);
  }

  TargetLibraryInfoImpl LibraryImpl(F.getParent()->getTargetTriple());
  TargetLibraryInfo Library(LibraryImpl);
  AssumptionCache Assumptions(F);
  ScalarEvolution Evolution(F, Library, Assumptions, Above, Loops);
  constexpr unsigned MostTurns = 1024;
  for (const Loop *L : Loops.getLoopsInPreorder())
    Nodes[L->getHeader()].IsShort =
        Evolution.getSmallConstantMaxTripCount(L) - 1 < MostTurns;
}

/// Whether lanes that leave \p From come to its post-dominator \p Join in the
/// same turn of the loops around that. \p Between gets the blocks on their way.
bool Schedule::meetsAt(BasicBlock *From, BasicBlock *Join,
                       BlockSet &Between) const {
  Between.clear();
  SmallVector<BasicBlock *> Pending = {From};
  while (!Pending.empty()) {
    BasicBlock *Block = Pending.pop_back_val();
    for (BasicBlock *Next : successors(Block)) {
      const Loop *L = Loops.getLoopFor(Next);
      if (L && L->getHeader() == Next && L->contains(Block) &&
          L->contains(Join))
        return false;
      if (Next != Join && Between.insert(Next).second)
        Pending.push_back(Next);
    }
  }
  return true;
}

bool Schedule::noteDivergent(BasicBlock *Block) {
  if (!Divergent.insert(Block).second)
    return false;
  // The return is in no loop, so the search ends there at the latest.
  BlockSet Between;
  const DomTreeNode *Join = Below.getNode(Block)->getIDom();
  while (!meetsAt(Block, Join->getBlock(), Between))
    Join = Join->getIDom();

  auto IsPartedAtParent = [&](const Node &N) {
    return !N.IsHeader && Above.dominates(N.Parent, Block);
  };
  for (BasicBlock *Apart : Between) {
    Node &N = Nodes[Apart];
    if (IsPartedAtParent(N))
      N.IsJoin = N.IsPartial = true;
    else if (N.IsHeader && Loops.getLoopFor(Apart)->contains(Block))
      N.IsPartial = true;
  }
  Node &Joined = Nodes[Join->getBlock()];
  Joined.IsJoin |= IsPartedAtParent(Joined);
  return true;
}

} // namespace gpuport

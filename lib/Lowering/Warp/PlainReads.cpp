#include "Lowering/Warp/PlainReads.h"

#include "Lowering/Checks/AccessChecks.h"
#include "Lowering/Checks/AccessTraits.h"
#include "Lowering/Common/Kernel.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace gpuport {

constexpr StringLiteral AccessMetadata = "gpuport.access";

static void addInputs(SetVector<Value *> &Values) {
  for (size_t Next = 0; Next < Values.size(); ++Next)
    if (auto *I = dyn_cast<Instruction>(Values[Next]))
      Values.insert_range(I->operand_values());
}

/// The values from which an address may stem.
static SetVector<Value *> addressInputs(Function &F,
                                        const DominatorTree &Tree) {
  SetVector<Value *> Inputs;
  SmallVector<Value *> Shared;
  for (Instruction &I : instructions(F))
    for (const MemoryAccess &Access : accessesOf(I)) {
      Inputs.insert(Access.pointer());
      if (isa<StoreInst>(I) && pointsToShared(Access.pointer()))
        Shared.push_back(I.getOperand(0));
    }
  addInputs(Inputs);
  // If any loaded value leads to an address, one in shared memory may.
  if (any_of(Inputs, [&](Value *V) {
        auto *I = dyn_cast<Instruction>(V);
        std::optional<MemoryAccess> Access = I ? accessOf(*I) : std::nullopt;
        return Access && !isKernelArguments(*originOf(Access->pointer(), Tree));
      })) {
    Inputs.insert_range(Shared);
    addInputs(Inputs);
  }
  return Inputs;
}

void describePlainReads(Function &F, ValueToValueMapTy &Copies,
                        SiteTable &Sites) {
  DominatorTree Tree(F);
  SetVector<Value *> Steering = addressInputs(F, Tree);
  for (Instruction &I : instructions(F)) {
    if (!isa<LoadInst>(I) || Steering.contains(&I) || Sites.isTrusted(I))
      continue;
    for (const MemoryAccess &Access : accessesOf(I)) {
      Value &Origin = *originOf(Access.pointer(), Tree);
      if (flagsOf(Access, Tree) != abi::Reads || isPrivate(Origin) ||
          isKernelArguments(Origin) || pointsToShared(&Origin))
        continue;
      Constant *Description = describeAccess(Access, Origin, abi::Reads, Sites);
      cast<Instruction>(Copies[&I])
          ->setMetadata(AccessMetadata,
                        MDNode::get(F.getContext(),
                                    ConstantAsMetadata::get(Description)));
    }
  }
}

Constant *descriptionOf(const Instruction &Copy) {
  const MDNode *Node = Copy.getMetadata(AccessMetadata);
  return Node ? mdconst::extract<Constant>(Node->getOperand(0)) : nullptr;
}

} // namespace gpuport

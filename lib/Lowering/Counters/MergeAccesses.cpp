#include "Lowering/Counters/MergeAccesses.h"

#include "Lowering/Checks/LocalOverruns.h"
#include "Lowering/Common/Kernel.h"
#include "Lowering/Common/MemoryAccess.h"
#include "Lowering/Counters/CountedCopies.h"
#include "Lowering/Counters/LineProbes.h"
#include "Lowering/Prepare/Retarget.h"
#include "Lowering/Prepare/Simplify.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallSet.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;

namespace gpuport {
namespace {

/// Tells alias analysis what the kernel's __restrict__ parameters promise.
void applyRestrict(Function &Thread) {
  MDBuilder Builder(Thread.getContext());
  MDNode *Domain = Builder.createAnonymousAliasScopeDomain();
  MapVector<const Value *, Metadata *> Scopes;
  for (Instruction &I : Thread.getEntryBlock())
    if (I.hasMetadata(RestrictMetadata))
      Scopes[&I] = Builder.createAnonymousAliasScope(Domain);
  for (Instruction &I : instructions(Thread)) {
    std::optional<MemoryAccess> Access = accessOf(I);
    const Value *Object =
        Access ? getUnderlyingObject(Access->pointer(), 0) : nullptr;
    if (!isa_and_present<LoadInst, GlobalVariable>(Object))
      continue;
    SmallVector<Metadata *> Own, Others;
    for (auto [Parameter, Scope] : Scopes)
      (Parameter == Object ? Own : Others).push_back(Scope);
    I.setMetadata(LLVMContext::MD_alias_scope,
                  MDNode::get(I.getContext(), Own));
    I.setMetadata(LLVMContext::MD_noalias, MDNode::get(I.getContext(), Others));
  }
}

/// The members of a copied struct that are never used are left in a variable
/// that is never read.
void eraseUnreadCopies(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *Copy = dyn_cast<MemCpyInst>(&I);
        Copy && isa<AllocaInst>(Copy->getDest()) &&
        Copy->getDest()->hasOneUse() && Copy->getRawDest()->hasOneUse())
      Copy->eraseFromParent();
}

/// Three members of an aligned four are fetched at once.
void widenThreeOfFour(Function &F) {
  constexpr Align Widest = Align::Constant<16>();
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *First = dyn_cast<LoadInst>(&I);
    if (!First || !First->isSimple() || First->getAlign() < Widest ||
        First->getType()->getPrimitiveSizeInBits() != 32)
      continue;
    auto PlaceOf = [&](const LoadInst &Load) {
      int64_t Offset = 0;
      const Value *Base = GetPointerBaseWithConstantOffset(
          Load.getPointerOperand(), Offset, F.getDataLayout());
      return std::pair(Base, Offset);
    };
    auto [Base, Start] = PlaceOf(*First);
    SmallSet<int64_t, 4> Members;
    for (Instruction *Next = First; Next && !Next->mayWriteToMemory();
         Next = Next->getNextNode())
      if (auto *Load = dyn_cast<LoadInst>(Next))
        if (auto [Other, Offset] = PlaceOf(*Load);
            Other == Base && uint64_t(Offset - Start) < Widest.value())
          Members.insert(Offset - Start);
    if (Members.size() != 3)
      continue;
    // The vectoriser keeps a load that nothing uses, and completes the vector.
    IRBuilder<> B(First->getNextNode());
    B.SetCurrentDebugLocation(First->getDebugLoc());
    for (int64_t Offset : {4, 8, 12})
      if (!Members.contains(Offset))
        B.CreateLoad(First->getType(),
                     B.CreateConstGEP1_64(B.getInt8Ty(),
                                          First->getPointerOperand(), Offset));
  }
}

} // namespace

void mergeAccesses(Module &M, Optimizer &Opt) {
  for (Function *Copy : makeCountedCopies(M)) {
    Function &F = *Copy;
    if (eraseLineProbes(F))
      simplify(F, Opt);
    defuseLocalOverruns(F);
    if (F.hasFnAttribute(KernelAttribute))
      applyRestrict(F);
    eraseUnreadCopies(F);
    Opt.run(F,
            "simplifycfg,loop(loop-rotate),gvn,simplifycfg<hoist-common-insts;"
            "sink-common-insts>,loop-mssa(licm)");
    widenThreeOfFour(F);
    Optimizer::runWithoutTarget(F, "load-store-vectorizer,simplifycfg");
  }
}

} // namespace gpuport

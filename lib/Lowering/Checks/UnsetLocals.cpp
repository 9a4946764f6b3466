#include "Lowering/Checks/UnsetLocals.h"

#include "Lowering/Common/Neutral.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace gpuport {
namespace {

/// A mask is not: that is how a bit-field is set.
bool isArithmetic(const Value &V) {
  const auto *Binary = dyn_cast<BinaryOperator>(&V);
  return Binary ? Binary->getOpcode() != Instruction::And
                : isa<IntrinsicInst>(V);
}

/// Whether \p V is an operand of arithmetic or of a comparison.
bool isComputedWith(const Value &V) {
  return any_of(V.users(), [](const User *U) {
    return isArithmetic(*U) || isa<CmpInst>(U) ||
           (isa<CastInst>(U) && isComputedWith(*U));
  });
}

class Local {
public:
  explicit Local(AllocaInst &Variable) {
    collect(Variable);
    for (StoreInst *Store : Stores)
      if (!markUpdate(*Store->getValueOperand(), /*Depth=*/0))
        Setters.push_back(Store);
  }

  SmallVector<LoadInst *> unsetReads(const DominatorTree &Tree) const {
    if (Escapes)
      return {};
    return to_vector(make_filter_range(Loads, [&](LoadInst *Load) {
      return (Updated.contains(Load) || isComputedWith(*Load)) &&
             !maySet(*Load, Tree);
    }));
  }

private:
  void collect(Value &Address);
  bool markUpdate(Value &Stored, unsigned Depth);
  bool maySet(const LoadInst &Load, const DominatorTree &Tree) const;

  SmallSetVector<LoadInst *, 8> Loads;
  SmallVector<StoreInst *> Stores;
  /// The reads whose value is stored back, changed.
  DenseSet<const Value *> Updated;
  /// The stores that do not build on the old value.
  SmallVector<const StoreInst *> Setters;
  bool Escapes = false;
};

void Local::collect(Value &Address) {
  for (User *U : Address.users()) {
    auto *Store = dyn_cast<StoreInst>(U);
    if (isa<GetElementPtrInst, AddrSpaceCastInst>(U))
      collect(*U);
    else if (auto *Load = dyn_cast<LoadInst>(U))
      Loads.insert(Load);
    else if (Store && Store->getValueOperand() != &Address)
      Stores.push_back(Store);
    else
      Escapes |= !isa<LifetimeIntrinsic>(U);
  }
}

/// Whether \p Stored is computed from the variable itself.
bool Local::markUpdate(Value &Stored, unsigned Depth) {
  constexpr unsigned Deepest = 6;
  if (auto *Load = dyn_cast<LoadInst>(&Stored)) {
    if (Depth == 0 || !Loads.contains(Load))
      return false;
    Updated.insert(Load);
    return true;
  }
  static const Regex Combines("^_ZL?[0-9](f?min|f?max|fma)");
  const auto *Call = dyn_cast<CallInst>(&Stored);
  bool Computes = isArithmetic(Stored) || isa<CastInst>(Stored) ||
                  (Call && Combines.match(Call->getCalledOperand()->getName()));
  return Computes && Depth < Deepest &&
         any_of(
             cast<User>(Stored).operands(),
             [&](Value *Operand) { return markUpdate(*Operand, Depth + 1); });
}

/// Whether a setter may run before \p Load first does.
bool Local::maySet(const LoadInst &Load, const DominatorTree &Tree) const {
  return any_of(Setters, [&](const StoreInst *Store) {
    return !Tree.dominates(&Load, Store) &&
           isPotentiallyReachable(Store, &Load, nullptr, &Tree);
  });
}

/// Returns whether \p Loads are all the uses of \p Address.
bool collectLoads(Value &Address, SmallVectorImpl<LoadInst *> &Loads) {
  return all_of(Address.users(), [&](User *U) {
    if (auto *Load = dyn_cast<LoadInst>(U);
        Load && Load->getType()->isPointerTy()) {
      Loads.push_back(Load);
      return true;
    }
    return isa<AddrSpaceCastOperator>(U) && collectLoads(*U, Loads);
  });
}

/// Such a pointer is what `extern __shared__ T *p` declares.
void reportUnsetSharedPointers(Module &M) {
  constexpr unsigned SharedAddressSpace = 3;
  for (GlobalVariable *G : to_vector(make_pointer_range(M.globals()))) {
    SmallVector<LoadInst *> Loads;
    if (G->getAddressSpace() != SharedAddressSpace || !G->hasLocalLinkage() ||
        !G->getValueType()->isPointerTy() || !collectLoads(*G, Loads))
      continue;
    for (LoadInst *Load : Loads) {
      NeutralBuilder B(Load);
      Value *Substitute =
          B.callRuntime("unset_shared_pointer", Effect::Thread, B.getPtrTy(),
                        {B.CreateGlobalString(sourceName(*G))});
      Load->replaceAllUsesWith(
          B.CreateAddrSpaceCast(Substitute, Load->getType()));
      Load->eraseFromParent();
    }
  }
}

} // namespace

void reportUnsetLocals(Module &M, SiteTable &Sites) {
  reportUnsetSharedPointers(M);
  for (Function &F : M) {
    if (F.isDeclaration() || !Sites.userLocation(F.getEntryBlock().back()))
      continue;
    DominatorTree Tree(F);
    SmallVector<std::pair<LoadInst *, std::string>> Reads;
    for (Instruction &I : F.getEntryBlock())
      if (auto *Variable = dyn_cast<AllocaInst>(&I))
        for (LoadInst *Load : Local(*Variable).unsetReads(Tree))
          Reads.emplace_back(Load, sourceName(I));
    for (const auto &[Load, Name] : Reads) {
      NeutralBuilder B(Load);
      B.callRuntime("unset_local", Effect::Thread, B.getVoidTy(),
                    {B.CreateGlobalString(Name)});
    }
  }
}

} // namespace gpuport

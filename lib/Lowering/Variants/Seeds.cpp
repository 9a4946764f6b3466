#include "Lowering/Variants/Seeds.h"

#include "Lowering/Variants/LibraryFunctions.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace gpuport {
namespace {

/// The parameters that are seeds. hiprand_init hands its own to rocrand_init.
SmallVector<Argument *> findSeeds(Module &M, ArrayRef<std::string> Folders) {
  SiteTable Sites(M, Folders);
  SmallVector<Argument *> Seeds;
  for (Function &F : M)
    if (is_contained({"curand_init", "rocrand_init"}, libraryName(F, Sites)) &&
        !F.arg_empty() && !F.getArg(0)->getType()->isPointerTy())
      Seeds.push_back(F.getArg(0));
  return Seeds;
}

/// A seed is an integer, or for LFSR113 four of them.
Value *otherSeed(IRBuilder<> &B, Value *Seed) {
  Type *Ty = Seed->getType();
  if (Ty->isAggregateType())
    return B.CreateInsertValue(Seed,
                               otherSeed(B, B.CreateExtractValue(Seed, 0)), 0);
  // Large, so that seeds which count threads do not only move to a neighbour.
  const APInt Distance(64, 0x9e3779b97f4a7c15);
  return B.CreateAdd(
      Seed,
      ConstantInt::get(Ty, Distance.zextOrTrunc(Ty->getScalarSizeInBits())));
}

} // namespace

bool seedsGenerator(Module &Device, ArrayRef<std::string> LibraryFolders) {
  return !findSeeds(Device, LibraryFolders).empty();
}

void changeSeeds(Module &Device, ArrayRef<std::string> LibraryFolders) {
  for (Argument *Seed : findSeeds(Device, LibraryFolders)) {
    SmallVector<Use *> Uses(make_pointer_range(Seed->uses()));
    IRBuilder<> B(&Seed->getParent()->getEntryBlock().front());
    Value *Other = otherSeed(B, Seed);
    for (Use *U : Uses)
      U->set(Other);
  }
}

} // namespace gpuport

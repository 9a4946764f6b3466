#include "Runtime/Checks/RaceChecker.h"

#include "Runtime/Checks/Wording.h"
#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Program.h"
#include "Runtime/Engine/Monitor.h"

namespace gpuport::rt {

/// Volatile accesses to global memory are relaxed atomics. In shared memory
/// they far more often stand for a barrier that is missing.
static bool mayOverlap(uint32_t A, uint32_t B, bool IsShared) {
  constexpr uint32_t Strong = abi::Atomic | abi::Volatile;
  return A & B & abi::Trusted ||
         (A & Strong && B & Strong && (!IsShared || (A | B) & abi::Atomic));
}

static const char *adviceFor(bool IsShared, bool IsSameBlock, bool BothWrite) {
  if (BothWrite || !IsSameBlock)
    return IsShared || IsSameBlock
               ? "give each thread its own element, or update it with an atomic"
               : "blocks cannot wait for each other: update it with an atomic, "
                 "or read the result in a later kernel";
  return "put a __syncthreads() between the two, or use an atomic if threads "
         "add to the same element";
}

bool RaceChecker::reportIfRace(const Allocation &Memory, const char *Address,
                               const abi::Access &Site, Stamp Other) const {
  const abi::Access &Earlier = Other.site();
  bool IsShared = Memory.Kind == MemoryKind::Shared;
  if (mayOverlap(Site.Flags, Earlier.Flags, IsShared))
    return false;

  const abi::Thread &Self = currentThread();
  bool ReliesOnLockstep =
      Site.Flags & Earlier.Flags & abi::Volatile &&
      !(Site.Flags & Earlier.Flags & abi::Writes && &Site == &Earlier) &&
      (Self.Rank ^ Other.rank()) < gpu().WarpSize;
  Finding F = {.Check = IsShared ? "shared-race" : "global-race",
               .IsError = !ReliesOnLockstep,
               .Where = userSite(&Site.Where),
               .Related = userSite(&Earlier.Where)};
  if (countRepeat(F.Check, F.Where, F.IsError))
    return true;

  uint64_t Block = Order.blockAt(Other.time());
  F.RelatedMessage = describeThread(indexAt(Other.rank(), Self.Group->Size),
                                    indexAt(Block, Self.Group->GridSize)) +
                     ' ' + verbOf(Earlier) + " it";
  F.Message = describeActor(Site) + ' ' +
              describeElement(Memory, Address, Site) + ", and " +
              F.RelatedMessage + " with nothing to order the two";
  F.RelatedMessage += " here";
  F.Help = ReliesOnLockstep
               ? "this works only while the warp's lanes stay in step, which "
                 "CUDA does not promise: put a __syncwarp() between the two"
               : adviceFor(IsShared, Block == Order.blockAt(Order.now()),
                           Site.Flags & Earlier.Flags & abi::Writes);
  report(F);
  return true;
}

} // namespace gpuport::rt

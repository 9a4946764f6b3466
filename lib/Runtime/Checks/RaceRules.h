// Which kinds of access may meet unordered, and how a race is reported.

#ifndef GPUPORT_RUNTIME_CHECKS_RACERULES_H
#define GPUPORT_RUNTIME_CHECKS_RACERULES_H

#include "Runtime/Checks/Handoffs.h"

namespace gpuport::rt {

/// The flags that decide what an access races with. A plain one has none.
constexpr uint32_t RaceKindFlags = abi::Atomic | abi::Volatile | abi::Trusted |
                                   abi::BlockScope | abi::Signals |
                                   abi::Updates;

/// Whether an access with flags \p A races with all that one with \p B does,
/// given that both read or both write.
inline bool isAsStrict(uint32_t A, uint32_t B) {
  return !(A & RaceKindFlags) || !((A ^ B) & RaceKindFlags);
}

enum class Race {
  None,
  Unordered,
  /// Atomics of a block's scope meet another block.
  NarrowScope,
  /// A volatile read and write take the place of an atomic.
  LostUpdate,
  // The rest are warnings, as hardware gives each access a defined result.
  /// Volatile accesses of one warp count on its lanes staying in step.
  Lockstep,
  /// Volatile data that is no flag, and whose value depends on timing.
  VolatileData,
};

/// What it amounts to if \p Old and an access with \p Flags by the running
/// thread, of which at least one writes, are not ordered.
Race raceBetween(Stamp Old, uint32_t Flags, bool IsShared,
                 const ThreadOrder &Order);

/// Reports the race at the later of its two lines, whichever ran first.
void reportRace(Race Kind, const Allocation &Memory, const char *Address,
                Stamp Old, Stamp New, const ThreadOrder &Order,
                const Handoffs &Flags);

} // namespace gpuport::rt

#endif

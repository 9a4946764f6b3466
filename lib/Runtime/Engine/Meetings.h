// What lanes compute when they meet, for the fibers and the warp engine alike.

#ifndef GPUPORT_RUNTIME_ENGINE_MEETINGS_H
#define GPUPORT_RUNTIME_ENGINE_MEETINGS_H

#include "Runtime/Engine/Lanes.h"
#include "Runtime/WarpAbi.h"

namespace gpuport::rt {

/// One lane's part in a collective.
struct MeetingSlot {
  uint64_t Value = 0;
  /// Another lane, or the operation.
  uint32_t Operand = 0;
  /// A lane whose source is absent keeps the result that it came with.
  uint64_t Result = 0;
};

/// Its slots are MeetingSlots.
Resolver resolverOf(abi::Collective Which);

} // namespace gpuport::rt

#endif

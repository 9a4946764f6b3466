#include "Runtime/Checks/Wording.h"

#include "Runtime/Core/Monitor.h"

namespace gpuport::rt {

const char *verbOf(const abi::Access &Site) {
  if (!(Site.Flags & abi::Writes))
    return "reads";
  return Site.Flags & abi::Reads ? "updates" : "writes";
}

std::string describeActor(const abi::Access &Site) {
  const abi::Thread &Self = currentThread();
  return describeThread(Self.Index, Self.Group->Index) + ' ' + verbOf(Site);
}

std::string nameOf(const Allocation &Memory, const abi::Access *Site) {
  if (Site && *Site->Where.Name)
    return Site->Where.Name;
  if (Memory.AllocatedAt && *Memory.AllocatedAt->Name)
    return Memory.AllocatedAt->Name;
  return Memory.Kind == MemoryKind::Shared ? "shared" : "buffer";
}

std::string describeElement(const Allocation &Memory, const void *Address,
                            const abi::Access &Site) {
  int64_t Offset = intptr_t(Address) - intptr_t(Memory.Start);
  int64_t Size = Site.ElementSize;
  int64_t Index = (Offset < 0 ? Offset - Size + 1 : Offset) / Size;
  return nameOf(Memory, &Site) + '[' + std::to_string(Index) + ']';
}

std::string describeByte(const Allocation &Memory, const void *Address) {
  return nameOf(Memory) + " at byte " +
         std::to_string(intptr_t(Address) - intptr_t(Memory.Start));
}

} // namespace gpuport::rt

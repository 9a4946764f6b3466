#include "Runtime/Host/Pointers.h"

#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Program.h"

#include <algorithm>

namespace gpuport::rt::host {
namespace {

/// Whether the program's own data may lie right beside \p Memory.
bool hasHostNeighbours(const Allocation &Memory) {
  return Memory.Kind != MemoryKind::Device &&
         Memory.Kind != MemoryKind::Managed &&
         Memory.Kind != MemoryKind::Pinned;
}

std::string nameOf(const Allocation &Memory) {
  const abi::Site *Where = Memory.AllocatedAt;
  return Where && *Where->Name ? Where->Name : "the allocation";
}

std::string countBytes(size_t Bytes) {
  return std::to_string(Bytes) + (Bytes == 1 ? " byte" : " bytes");
}

Status refuse(Finding Fault) {
  Fault.Where = hostSite();
  if (isChecked())
    report(Fault);
  return Status::InvalidValue;
}

Status refuseFreed(std::string_view Action, const Allocation &Memory) {
  return refuse({.Check = "use-after-free",
                 .Message = std::string(Action) + " " + nameOf(Memory) +
                            ", which was freed at " + describe(Memory.FreedAt),
                 .Help = "free memory once, after its last use",
                 .Related = Memory.FreedAt,
                 .RelatedMessage = "freed here"});
}

Status refuseOverrun(const MemoryUse &Use, const Allocation &Memory) {
  ptrdiff_t Offset = static_cast<const char *>(Use.Start) - Memory.Start;
  std::string From = Offset ? " from byte " + std::to_string(Offset) : "";
  return refuse({.Check = "out-of-bounds",
                 .Message = std::string(Use.Action) + " " +
                            countBytes(Use.Bytes) + From + " of " +
                            nameOf(Memory) + ", but it has " +
                            countBytes(Memory.Size) + ", allocated at " +
                            describe(Memory.AllocatedAt),
                 .Help = "the call does nothing; check its sizes against the "
                         "allocation's, which is in bytes",
                 .Related = Memory.AllocatedAt,
                 .RelatedMessage = "allocated here"});
}

} // namespace

Allocation *ownerOf(const void *Address) {
  Allocation *Memory = findAllocation(Address);
  if (Memory && hasHostNeighbours(*Memory) &&
      (Memory->Freed || !Memory->contains(Address)))
    return nullptr;
  return Memory;
}

Allocation *liveOwnerOf(const void *Address) {
  Allocation *Memory = findAllocation(Address);
  return Memory && !Memory->Freed && Memory->contains(Address) ? Memory
                                                               : nullptr;
}

Status checkUse(const MemoryUse &Use) {
  if (!Use.Start)
    return Status::InvalidValue;
  const Allocation *Memory = ownerOf(Use.Start);
  if (!Memory && !Use.OnDevice)
    return Status::Success;
  if (!Memory)
    return refuse({.Check = "host-pointer",
                   .Message = std::string(Use.Action) +
                              " the host's own memory, where it needs the "
                              "device's",
                   .Help = "the call does nothing; check which pointer goes "
                           "where, and a copy's direction"});
  return checkWithin(Use, *Memory);
}

Status checkWithin(const MemoryUse &Use, const Allocation &Memory) {
  if (Memory.Freed)
    return refuseFreed(Use.Action, Memory);
  if (!Memory.contains(Use.Start, Use.Bytes))
    return refuseOverrun(Use, Memory);
  return Status::Success;
}

void checkWritten(const MemoryUse &Use) {
  const Allocation *Memory = ownerOf(Use.Start);
  if (!Memory->Kinds || Memory->isHostAccessible())
    return;
  std::optional<size_t> Gap =
      Memory->Kinds.firstUnwritten(Memory->offsetOf(Use.Start), Use.Bytes);
  if (!Gap || countRepeat("uninitialized-read", hostSite()))
    return;
  report({.Check = "uninitialized-read",
          .Where = hostSite(),
          .Message = std::string(Use.Action) + " byte " + std::to_string(*Gap) +
                     " of " + nameOf(*Memory) + ", which nothing has written",
          .Help = "fill or copy all of it first; a copy's size is in bytes",
          .Related = Memory->AllocatedAt,
          .RelatedMessage = "allocated here"});
}

Status checkFree(const void *Address, bool Pinned, Allocation *&Found) {
  Found = ownerOf(Address);
  if (!Found)
    return refuse({.Check = "host-pointer",
                   .Message = "the call frees the host's own memory, which the "
                              "GPU runtime did not allocate",
                   .Help = "memory from malloc goes to free, and memory from "
                           "new to delete"});
  if (Found->Freed)
    return refuseFreed("the call frees", *Found);
  bool IsPinned = Found->Kind == MemoryKind::Pinned;
  return Found->Start == Address && !hasHostNeighbours(*Found) &&
                 IsPinned == Pinned
             ? Status::Success
             : Status::InvalidValue;
}

} // namespace gpuport::rt::host

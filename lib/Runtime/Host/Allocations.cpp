#include "Runtime/Host/Allocations.h"

#include "Runtime/Core/Device.h"
#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Program.h"
#include "Runtime/Host/Answers.h"
#include "Runtime/Host/Capture.h"
#include "Runtime/Host/Costs.h"
#include "Runtime/Host/Handles.h"
#include "Runtime/Host/Pointers.h"
#include "Target/Target.h"

#include <unistd.h>

namespace gpuport::rt::host {
namespace {

struct MemoryPool {
  /// By PoolAttribute. The first three are switches, on at first.
  std::array<uint64_t, 9> Attributes{0, 1, 1, 1};

  uint64_t &operator[](PoolAttribute Which) {
    return Attributes[static_cast<size_t>(Which)];
  }

  /// A pool keeps nothing in reserve: freed addresses are not used again.
  void changeUse(int64_t Bytes) {
    using enum PoolAttribute;
    MemoryPool &Self = *this;
    Self[ReservedNow] = Self[UsedNow] += Bytes;
    for (PoolAttribute Most : {ReservedMost, UsedMost})
      Self[Most] = std::max(Self[Most], Self[UsedNow]);
  }
};

struct Details {
  unsigned Flags = 0;
  PoolHandle Pool = nullptr;
};

/// The memory that the program has got through the API.
struct HeldMemory {
  HandleTable<MemoryPool> Pools;
  PoolHandle DefaultPool = nullptr;
  std::map<const Allocation *, Details> Owned;
  uint64_t DeviceBytesUsed = 0;
};

HeldMemory &held() { return currentDevice().part<HeldMemory>(); }

uint64_t hostMemory() {
  return static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * getpagesize();
}

bool fits(size_t Bytes, MemoryKind Kind) {
  uint64_t Capacity = upperLimit("totalGlobalMem", gpu().GlobalMemory);
  if (Kind == MemoryKind::Device)
    return Bytes <= Capacity - held().DeviceBytesUsed;
  // A GPU's host has at least as much memory as the GPU, though ours may not.
  return Bytes <= Capacity + hostMemory();
}

Status create(void **Pointer, size_t Bytes, MemoryKind Kind, Details Extra) {
  if (const Allocation *Holder = liveOwnerOf(static_cast<void *>(Pointer));
      Holder && !Holder->isHostAccessible() && isChecked())
    report(
        {.Check = "host-pointer",
         .Where = hostSite(),
         .Message = "the call stores the new address in the GPU's memory, "
                    "which the host cannot write",
         .Help =
             "allocate to a pointer of the host's, and copy that to the device",
         .Related = Holder->AllocatedAt,
         .RelatedMessage = "allocated here"});
  if (failed(give(Pointer, nullptr)))
    return Status::InvalidValue;
  if (Bytes == 0)
    return Status::Success;
  if (!fits(Bytes, Kind))
    return Status::OutOfMemory;
  Allocation *Memory = allocate(Bytes, Kind, hostSite());
  if (!Memory)
    stopUnsupported("an allocation of " + std::to_string(Bytes) +
                    " bytes, for which this machine has no room");
  held().Owned[Memory] = Extra;
  if (Kind == MemoryKind::Device)
    held().DeviceBytesUsed += Bytes;
  if (MemoryPool *Pool = held().Pools.find(Extra.Pool))
    Pool->changeUse(Bytes);
  return give(Pointer, Memory->Start);
}

Status createNow(void **Pointer, size_t Bytes, MemoryKind Kind,
                 unsigned Flags = 0) {
  Status Refused = checkUnsafeCall();
  const HostPerformance &Costs = hostCosts();
  if (fits(Bytes, Kind))
    advanceHostTime(Kind == MemoryKind::Pinned
                        ? Costs.PinnedAllocation + Bytes / Costs.PinningRate
                        : Costs.Allocation);
  return failed(Refused) ? Refused : create(Pointer, Bytes, Kind, {Flags});
}

void destroy(Allocation &Memory) {
  if (Memory.Kind == MemoryKind::Device)
    held().DeviceBytesUsed -= Memory.Size;
  if (MemoryPool *Pool = held().Pools.find(held().Owned[&Memory].Pool))
    Pool->changeUse(-static_cast<int64_t>(Memory.Size));
  held().Owned.erase(&Memory);
  release(Memory, hostSite());
}

Status destroyWhenIdle(Allocation &Memory) {
  Status Result = synchronizeDevice();
  advanceHostTime(hostCosts().Allocation);
  if (!failed(Result))
    destroy(Memory);
  return Result;
}

Status freeNow(void *Pointer, bool Pinned) {
  if (!Pointer)
    return Status::Success;
  Allocation *Memory = nullptr;
  Status Result = checkFree(Pointer, Pinned, Memory);
  return failed(Result) ? Result : destroyWhenIdle(*Memory);
}

/// Gives an allocation or a free its place in \p Stream.
Status orderInStream(StreamHandle Stream) {
  if (Queue *Found = findQueue(Stream); Found && Found->Capturing)
    stopUnsupported("allocating or freeing memory in a graph");
  return submit(Stream, {});
}

Status checkManaged(const void *Start, size_t Bytes, int Device) {
  if (Device != 0 && Device != -1)
    return Status::InvalidDevice;
  return pointerType(Start) == PointerType::Managed && Bytes != 0 &&
                 liveOwnerOf(Start)->contains(Start, Bytes)
             ? Status::Success
             : Status::InvalidValue;
}

bool isPoolAttribute(PoolAttribute Which) {
  return Which >= PoolAttribute::FollowEventDependencies &&
         Which <= PoolAttribute::UsedMost;
}

bool isSwitch(PoolAttribute Which) {
  return Which < PoolAttribute::ReleaseThreshold;
}

} // namespace

Status allocateDevice(void **Pointer, size_t Bytes) {
  return createNow(Pointer, Bytes, MemoryKind::Device);
}

Status allocateManaged(void **Pointer, size_t Bytes, unsigned Flags) {
  constexpr unsigned AttachGlobal = 1, AttachHost = 2;
  if (Flags != AttachGlobal && Flags != AttachHost)
    return Status::InvalidValue;
  return createNow(Pointer, Bytes, MemoryKind::Managed);
}

Status allocatePinned(void **Pointer, size_t Bytes, unsigned Flags) {
  return createNow(Pointer, Bytes, MemoryKind::Pinned, Flags);
}

Status allocatePitched(void **Pointer, size_t *Pitch, size_t RowBytes,
                       size_t Rows) {
  size_t Unit = gpu().Sheet.PitchAlignment;
  size_t Padded = (RowBytes + Unit - 1) / Unit * Unit, Bytes = 0;
  Padded = answer(question("pitch", RowBytes), Padded);
  if (Padded < RowBytes || __builtin_mul_overflow(Padded, Rows, &Bytes))
    return Status::OutOfMemory;
  return failed(give(Pitch, Bytes ? Padded : 0))
             ? Status::InvalidValue
             : allocateDevice(Pointer, Bytes);
}

Status freeDevice(void *Pointer) { return freeNow(Pointer, false); }

Status freePinned(void *Pointer) { return freeNow(Pointer, true); }

Status registerHostMemory(void *Pointer, size_t Bytes, unsigned Flags) {
  if (!Pointer || Bytes == 0)
    return Status::InvalidValue;
  auto *Start = static_cast<char *>(Pointer);
  for (const auto &[Memory, Extra] : held().Owned)
    if (Start < Memory->Start + Memory->Size && Memory->Start < Start + Bytes)
      return Memory->Kind == MemoryKind::Registered ? Status::AlreadyRegistered
                                                    : Status::InvalidValue;
  held().Owned[&adopt(Pointer, Bytes, MemoryKind::Registered, hostSite())] = {
      Flags};
  return Status::Success;
}

Status unregisterHostMemory(void *Pointer) {
  Allocation *Memory = liveOwnerOf(Pointer);
  if (!Memory)
    return Pointer ? Status::NotRegistered : Status::InvalidValue;
  if (Memory->Kind != MemoryKind::Registered || Memory->Start != Pointer)
    return Status::InvalidValue;
  return destroyWhenIdle(*Memory);
}

Status mapToDevice(void **OnDevice, void *OnHost) {
  const Allocation *Memory = liveOwnerOf(OnHost);
  return Memory && Memory->isHostAccessible() ? give(OnDevice, OnHost)
                                              : Status::InvalidValue;
}

Status pinnedFlags(unsigned *Flags, void *Pointer) {
  // With one address space, all pinned memory is mapped.
  constexpr unsigned Mapped = 2;
  return pointerType(Pointer) == PointerType::Host
             ? give(Flags, held().Owned[liveOwnerOf(Pointer)].Flags | Mapped)
             : Status::InvalidValue;
}

Status memoryInfo(size_t *Free, size_t *Total) {
  uint64_t Own = gpu().GlobalMemory;
  give(Free, answer("freeMemory", Own - std::min(Own, held().DeviceBytesUsed)));
  give(Total, answer("totalGlobalMem", Own));
  return Status::Success;
}

PointerType pointerType(const void *Pointer) {
  const Allocation *Memory = liveOwnerOf(Pointer);
  if (!Memory)
    return PointerType::Unregistered;
  switch (Memory->Kind) {
  case MemoryKind::Pinned:
  case MemoryKind::Registered:
    return PointerType::Host;
  case MemoryKind::Managed:
  case MemoryKind::ManagedVariable:
    return PointerType::Managed;
  default:
    return PointerType::Device;
  }
}

PoolHandle defaultPool() {
  PoolHandle &Default = held().DefaultPool;
  if (!Default)
    Default = held().Pools.add({});
  return Default;
}

Status createPool(PoolHandle *Created) {
  return held().Pools.create(Created, {});
}

Status destroyPool(PoolHandle Pool) {
  return Pool != defaultPool() && held().Pools.erase(Pool)
             ? Status::Success
             : Status::InvalidValue;
}

Status trimPool(PoolHandle Pool) {
  return held().Pools.find(Pool) ? Status::Success : Status::InvalidValue;
}

Status getPoolAttribute(PoolHandle Pool, PoolAttribute Which, void *Value) {
  MemoryPool *Found = held().Pools.find(Pool);
  if (!Found || !isPoolAttribute(Which))
    return Status::InvalidValue;
  return isSwitch(Which)
             ? give(static_cast<int *>(Value), (*Found)[Which])
             : give(static_cast<uint64_t *>(Value), (*Found)[Which]);
}

Status setPoolAttribute(PoolHandle Pool, PoolAttribute Which,
                        const void *Value) {
  MemoryPool *Found = held().Pools.find(Pool);
  if (!Found || !Value || !isPoolAttribute(Which) ||
      Which == PoolAttribute::ReservedNow || Which == PoolAttribute::UsedNow)
    return Status::InvalidValue;
  (*Found)[Which] = isSwitch(Which) ? *static_cast<const int *>(Value)
                                    : *static_cast<const uint64_t *>(Value);
  return Status::Success;
}

Status allocateInStream(void **Pointer, size_t Bytes, PoolHandle Pool,
                        StreamHandle Stream) {
  if (!held().Pools.find(Pool))
    return Status::InvalidValue;
  Status Result = orderInStream(Stream);
  return failed(Result)
             ? Result
             : create(Pointer, Bytes, MemoryKind::Device, {.Pool = Pool});
}

Status freeInStream(void *Pointer, StreamHandle Stream) {
  if (!Pointer)
    return Status::Success;
  Allocation *Memory = nullptr;
  Status Result = checkFree(Pointer, false, Memory);
  if (!failed(Result))
    Result = orderInStream(Stream);
  if (!failed(Result))
    destroy(*Memory);
  return Result;
}

Status prefetch(const void *Start, size_t Bytes, int Device,
                StreamHandle Stream) {
  if (Status Result = checkManaged(Start, Bytes, Device); failed(Result))
    return Result;
  return submit(Stream, {.Price = prefetchCost(Start, Bytes, Device == 0)});
}

Status advise(const void *Start, size_t Bytes, int Advice, int Device) {
  // Of the advice that both vendors number alike, these name a device.
  constexpr int SetPreferredLocation = 3, SetAccessedBy = 5,
                UnsetAccessedBy = 6;
  bool NamesDevice = Advice == SetPreferredLocation ||
                     Advice == SetAccessedBy || Advice == UnsetAccessedBy;
  return failed(checkManaged(Start, Bytes, NamesDevice ? Device : 0))
             ? Status::InvalidValue
             : Status::Success;
}

Status attachToStream(StreamHandle Stream, const void *Start) {
  Status Result = checkManaged(Start, 1, 0);
  return failed(Result) ? Result : submit(Stream, {});
}

void resetAllocations() {
  for (Allocation *Memory : liveAllocations())
    if (held().Owned.contains(Memory))
      destroy(*Memory);
}

} // namespace gpuport::rt::host

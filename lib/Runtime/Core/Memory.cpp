#include "Runtime/Core/Memory.h"

#include "Runtime/Core/Device.h"
#include "Runtime/Core/HostWindows.h"
#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Observer.h"
#include "Runtime/Core/Process.h"
#include "Runtime/Core/Program.h"

#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <sys/mman.h>
#include <utility>

gpuport::abi::Range __gpuport_watched[2] = {};

namespace gpuport::rt {
namespace {

constexpr size_t Granule = size_t{64} << 10;
constexpr size_t HugePage = size_t{2} << 20;
/// Huge pages are several times quicker to get. A larger allocation than this
/// may be meant to stay mostly untouched, so its memory follows what is.
constexpr size_t LargestDense = size_t{2} << 30;
constexpr size_t WidestGap = size_t{64} << 20;
#ifdef __SANITIZE_THREAD__
/// ThreadSanitizer leaves a program only part of the address space.
constexpr size_t LargestArena = size_t{1} << 37;
#else
constexpr size_t LargestArena = size_t{1} << 44;
#endif

size_t roundUp(size_t Size, size_t Unit) {
  return (Size + Unit - 1) / Unit * Unit;
}

void *mapLazily(void *At, size_t Size, int ExtraFlags = 0) {
  void *Mapped =
      mmap(At, Size, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | ExtraFlags, -1, 0);
  return Mapped == MAP_FAILED ? nullptr : Mapped;
}

/// One large mapping, handed out in rotation, that knows the owner of each of
/// its granules. An allocation also owns the gaps on both of its sides.
class Arena {
public:
  char *place(Allocation &Memory);

  void discard(const Allocation &Memory) const {
    mapLazily(Memory.Start, roundUp(Memory.Size, Granule), MAP_FIXED);
  }

  bool contains(const void *Address) const { return offsetOf(Address) < Size; }

  Allocation *ownerOf(const void *Address) const {
    return Owners[offsetOf(Address) / Granule];
  }

private:
  size_t offsetOf(const void *Address) const {
    return uintptr_t(Address) - uintptr_t(Base);
  }
  void reserve();
  Allocation *firstLiveOwner(size_t From, size_t Bytes) const;

  char *Base = nullptr;
  size_t Size = 0;
  size_t Next = 0;
  Allocation **Owners = nullptr;
};

void Arena::reserve() {
  // The same place in every run, so that printed pointers repeat.
  void *Preferred = reinterpret_cast<void *>(uintptr_t{1} << 45);
  for (size_t Wanted = LargestArena; !Base; Wanted /= 2) {
    if (Wanted < WidestGap)
      stopUnsupported("device memory in so small an address space");
    Base = static_cast<char *>(mapLazily(Preferred, Wanted));
    Size = Base ? Wanted : 0;
  }
  Owners = static_cast<Allocation **>(
      mapLazily(nullptr, Size / Granule * sizeof(void *)));
  __gpuport_watched[0] = {Base, Size};
}

Allocation *Arena::firstLiveOwner(size_t From, size_t Bytes) const {
  for (Allocation *Owner : std::span(Owners + From / Granule, Bytes / Granule))
    if (Owner && !Owner->Freed)
      return Owner;
  return nullptr;
}

char *Arena::place(Allocation &Memory) {
  if (!Base)
    reserve();
  if (Memory.Size > Size / 2)
    return nullptr;
  size_t Unit = Memory.Size >= HugePage ? HugePage : Granule;
  size_t Body = roundUp(std::max<size_t>(Memory.Size, 1), Unit);
  size_t Gap = std::min(Body, WidestGap);
  size_t Span = Gap + Body + Gap;
  for (bool Wrapped = false;; Next += Span) {
    Next = roundUp(Next, Unit);
    if (Next + Span > Size) {
      if (std::exchange(Wrapped, true) || Span > Size)
        return nullptr;
      Next = 0;
    }
    if (!firstLiveOwner(Next, Span))
      break;
  }
  std::fill_n(Owners + Next / Granule, Span / Granule, &Memory);
  char *Start = Base + Next + Gap;
  Next += Span;
  if (Unit == HugePage && Body <= LargestDense)
    madvise(Start, Body, MADV_HUGEPAGE);
  return Start;
}

/// All devices share it, so that a pointer tells whose memory it is.
struct AddressSpace {
  Arena Placed;
  /// The live allocations outside the arena, by their start.
  std::map<const void *, Allocation *> Adopted;
};

AddressSpace &addresses() { return process().part<AddressSpace>(); }

struct DeviceMemory {
  /// Freed ones stay, to explain a later use.
  std::deque<Allocation> All;
};

std::deque<Allocation> &allocations() {
  return currentDevice().part<DeviceMemory>().All;
}

Allocation &record(size_t Size, MemoryKind Kind, const abi::Site *Where) {
  std::deque<Allocation> &All = allocations();
  return All.emplace_back(Allocation{
      .Size = Size, .Kind = Kind, .Number = All.size(), .AllocatedAt = Where});
}

void announce(Allocation &Memory) {
  if (isChecked()) {
    Memory.Kinds = KindMap(Memory.Size);
    // Variables start with a value, and the host's writes are not all seen.
    if (Memory.Kind != MemoryKind::Device &&
        Memory.Kind != MemoryKind::DeviceHeap)
      Memory.Kinds.fill(0, Memory.Size, abi::ValueKind::Bytes);
  }
  for (Observer *Watcher : observers())
    Watcher->allocated(Memory);
}

void watchAdopted() {
  const char *First = nullptr, *End = nullptr;
  if (const auto &Adopted = addresses().Adopted; !Adopted.empty()) {
    const Allocation &Last = *Adopted.rbegin()->second;
    First = Adopted.begin()->second->Start;
    End = Last.Start + Last.Size;
  }
  __gpuport_watched[1] = {First, uint64_t(End - First)};
}

} // namespace

Allocation *allocate(size_t Size, MemoryKind Kind, const abi::Site *Where) {
  Allocation &Memory = record(Size, Kind, Where);
  Memory.Start = addresses().Placed.place(Memory);
  if (!Memory.Start) {
    allocations().pop_back();
    return nullptr;
  }
  announce(Memory);
  return &Memory;
}

Allocation &adopt(void *Start, size_t Size, MemoryKind Kind,
                  const abi::Site *Where) {
  Allocation &Memory = record(Size, Kind, Where);
  Memory.Start = static_cast<char *>(Start);
  addresses().Adopted[Start] = &Memory;
  watchAdopted();
  announce(Memory);
  return Memory;
}

void release(Allocation &Memory, const abi::Site *Where) {
  for (Observer *Watcher : observers())
    Watcher->releasing(Memory);
  closeHostWindows();
  Memory.Freed = true;
  Memory.FreedAt = Where;
  Memory.Kinds = {};
  Memory.History.reset();
  if (addresses().Adopted.erase(Memory.Start))
    watchAdopted();
  else
    addresses().Placed.discard(Memory);
}

Allocation *findAllocation(const void *Address) {
  const AddressSpace &Space = addresses();
  if (Space.Placed.contains(Address))
    return Space.Placed.ownerOf(Address);
  const abi::Range &Hull = __gpuport_watched[1];
  if (uintptr_t(Address) - uintptr_t(Hull.Start) >= Hull.Size)
    return nullptr;
  Allocation *Before = std::prev(Space.Adopted.upper_bound(Address))->second;
  return Before->contains(Address) ? Before : nullptr;
}

std::vector<Allocation *> liveAllocations() {
  std::vector<Allocation *> Live;
  for (Allocation &Memory : allocations())
    if (!Memory.Freed)
      Live.push_back(&Memory);
  return Live;
}

} // namespace gpuport::rt

#include "Runtime/Checks/Rehearsal.h"

#include "Runtime/Checks/MemoryFaults.h"
#include "Runtime/Checks/Profiler.h"
#include "Runtime/Core/Device.h"
#include "Runtime/Core/Monitor.h"
#include "Runtime/Core/Program.h"

#include <algorithm>
#include <map>
#include <unordered_map>

extern "C" int64_t __gpuport_work_left;

namespace gpuport::rt {
namespace {

bool isWithin(std::span<const char> Memory, const char *Address, size_t Bytes) {
  size_t Offset = uintptr_t(Address) - uintptr_t(Memory.data());
  return Offset <= Memory.size() && Bytes <= Memory.size() - Offset;
}

class Rehearsal final : public Rehearser {
public:
  bool isShared(const char *Address, size_t Bytes) const {
    return std::ranges::any_of(Shared, [&](std::span<char> Variable) {
      return isWithin(Variable, Address, Bytes);
    });
  }
  bool isInHeap(const char *Address, size_t Bytes) const;
  /// Whether the access may be made. If it writes, what it covers is saved.
  bool admit(char *Address, const char *Origin, const abi::Access &Site,
             size_t Bytes);
  void *allocate(size_t Bytes);
  void release(const char *Start);

  uint64_t Cycles = 0;

private:
  void begin(const Launch &What) override;
  void undo() override;
  void blockMet(const abi::Site *Where) override {
    launchCounts().countBarriers(Where, 1);
  }
  std::unique_ptr<Tally> newTally() const override {
    return std::make_unique<LaunchCounts>();
  }
  void keep(const Tally &Part) override {
    launchCounts().add(static_cast<const LaunchCounts &>(Part));
  }
  void save(const Allocation &Memory, const char *Address, size_t Bytes);

  std::vector<std::span<char>> Shared;
  /// The first contents of each piece of memory that has been written.
  std::unordered_map<char *, std::vector<char>> Saved;
  /// What the kernel has allocated, which the program must never see.
  std::map<const char *, std::vector<char>> Heap;
  size_t HeapBytes = 0;
  int64_t WorkLeft = 0;
};

Rehearsal &rehearsal() { return currentDevice().part<Rehearsal>(); }

[[maybe_unused]] const bool Registered = atProgramStart([] {
  if (isProfiled())
    currentDevice().Rehearsals = &rehearsal();
});

void Rehearsal::begin(const Launch &What) {
  Shared = locateShared(What);
  for (std::span<char> Variable : Shared)
    Saved.try_emplace(Variable.data(), Variable.begin(), Variable.end());
  WorkLeft = __gpuport_work_left;
  Cycles = 0;
}

void Rehearsal::undo() {
  for (const auto &[Start, Contents] : Saved)
    std::ranges::copy(Contents, Start);
  Saved.clear();
  Heap.clear();
  HeapBytes = 0;
  __gpuport_work_left = WorkLeft;
}

void Rehearsal::save(const Allocation &Memory, const char *Address,
                     size_t Bytes) {
  constexpr size_t PieceBytes = 4096;
  size_t Offset = Address - Memory.Start;
  for (size_t At = Offset / PieceBytes * PieceBytes; At < Offset + Bytes;
       At += PieceBytes)
    Saved.try_emplace(Memory.Start + At, Memory.Start + At,
                      Memory.Start + std::min(At + PieceBytes, Memory.Size));
}

bool Rehearsal::isInHeap(const char *Address, size_t Bytes) const {
  auto After = Heap.upper_bound(Address);
  return After != Heap.begin() &&
         isWithin(std::prev(After)->second, Address, Bytes);
}

bool Rehearsal::admit(char *Address, const char *Origin,
                      const abi::Access &Site, size_t Bytes) {
  if (Site.Flags & abi::Private)
    return isWithin({Origin, Site.Extent}, Address, Bytes);
  if (uintptr_t(Address) & (Site.Alignment - 1))
    return false;
  if (isShared(Address, Bytes))
    return true;
  const Allocation *Memory = findAllocation(Address);
  if (!Memory || !Memory->contains(Address, Bytes))
    return isInHeap(Address, Bytes) || threads().isLocal(Address) ||
           isLiteral(Address);
  if (Memory->Freed)
    return false;
  if (Site.Flags & abi::Writes)
    save(*Memory, Address, Bytes);
  return true;
}

void *Rehearsal::allocate(size_t Bytes) {
  size_t Capacity = currentDevice().heapCapacity();
  if (Bytes > Capacity || HeapBytes > Capacity - Bytes)
    return nullptr;
  std::vector<char> Memory(std::max<size_t>(Bytes, 1));
  HeapBytes += Memory.size();
  char *Start = Memory.data();
  Heap.emplace(Start, std::move(Memory));
  return Start;
}

void Rehearsal::release(const char *Start) {
  if (auto Freed = Heap.extract(Start))
    HeapBytes -= Freed.mapped().size();
}

} // namespace

abi::AddressSpace spaceInRehearsal(const char *Address) {
  if (rehearsal().isShared(Address, 1))
    return abi::AddressSpace::Shared;
  if (const Allocation *Memory = findAllocation(Address))
    return Memory->Kind == MemoryKind::ConstantVariable
               ? abi::AddressSpace::Constant
               : abi::AddressSpace::Global;
  return rehearsal().isInHeap(Address, 1) ? abi::AddressSpace::Global
                                          : abi::AddressSpace::Local;
}

extern "C" {

void *__gpuport_rehearse_access(char *Address, const char *Origin,
                                const abi::Access *Site, uint64_t Bytes) {
  return rehearsal().admit(Address, Origin, *Site, Bytes)
             ? Address
             : harmlessMemory(Bytes);
}

void *__gpuport_rehearse_malloc(uint64_t Bytes) {
  return rehearsal().allocate(Bytes);
}

void __gpuport_rehearse_free(const char *Start) { rehearsal().release(Start); }

/// Its steps are long, so that a loop that waits for a time ends soon.
uint64_t __gpuport_rehearse_clock() { return rehearsal().Cycles += 1 << 20; }

[[noreturn]] void __gpuport_rehearse_failure() {
  failThread(KernelStatus::Trapped);
}
}

} // namespace gpuport::rt

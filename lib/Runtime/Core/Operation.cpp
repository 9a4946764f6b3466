#include "Runtime/Core/Operation.h"

#include "Runtime/Core/Device.h"
#include "Runtime/Core/HostWindows.h"
#include "Runtime/Core/Observer.h"

#include <cstring>

namespace gpuport::rt {
namespace {

/// Shared by all host threads, whose own synchronisation is not seen.
struct WaitedFor {
  Progress Finished;
  unsigned Callbacks = 0;
};

Progress &waitedFor() { return currentDevice().part<WaitedFor>().Finished; }

/// The allocation that holds \p Bytes at \p Address, if its kinds are tracked.
Allocation *trackedAt(const void *Address, size_t Bytes) {
  Allocation *Memory = findAllocation(Address);
  return Memory && Memory->Kinds && Memory->contains(Address, Bytes) ? Memory
                                                                     : nullptr;
}

void copyKinds(Allocation &Target, const void *To, const void *From,
               size_t Bytes) {
  size_t Offset = Target.offsetOf(To);
  Allocation *Source = trackedAt(From, Bytes);
  if (!Source)
    return Target.Kinds.fill(Offset, Bytes, abi::ValueKind::Bytes);
  Target.Kinds.copy(Offset, Source->Kinds, Source->offsetOf(From), Bytes);
  // The host may write these bytes unseen.
  if (Target.isHostAccessible() && Target.Kinds.firstUnwritten(Offset, Bytes))
    std::ranges::replace(Target.Kinds.edit(Offset, Bytes),
                         abi::ValueKind::Unwritten, abi::ValueKind::Bytes);
}

void announce(const Transfer &What) {
  closeHostWindows();
  for (Observer *Watcher : observers())
    Watcher->transferred(What);
}

} // namespace

const Progress &hostProgress() { return waitedFor(); }

void hostWaitedFor(const Progress &Finished) {
  waitedFor().merge(Finished);
  for (Observer *Watcher : observers())
    Watcher->hostWaited();
}

CallbackScope::CallbackScope(const Operation &Op) : Outside(waitedFor()) {
  waitedFor().merge(Op.After);
  ++currentDevice().part<WaitedFor>().Callbacks;
}

CallbackScope::~CallbackScope() {
  closeHostWindows();
  waitedFor() = std::move(Outside);
  --currentDevice().part<WaitedFor>().Callbacks;
}

bool isInCallback() { return currentDevice().part<WaitedFor>().Callbacks; }

void copyBytes(const Operation &Op, void *To, const void *From, size_t Bytes) {
  std::memmove(To, From, Bytes);
  if (Allocation *Target = trackedAt(To, Bytes))
    copyKinds(*Target, To, From, Bytes);
  announce({Op, To, From, Bytes});
}

void fillBytes(const Operation &Op, void *To, int Value, size_t Bytes) {
  std::memset(To, Value, Bytes);
  noteWrite(Op, To, Bytes, abi::ValueKind::Bytes);
}

void noteRead(const Operation &Op, const void *From, size_t Bytes) {
  announce({Op, nullptr, From, Bytes});
}

void noteWrite(const Operation &Op, void *To, size_t Bytes,
               abi::ValueKind Kind) {
  if (Allocation *Target = trackedAt(To, Bytes))
    Target->Kinds.fill(Target->offsetOf(To), Bytes, Kind);
  announce({Op, To, nullptr, Bytes});
}

} // namespace gpuport::rt

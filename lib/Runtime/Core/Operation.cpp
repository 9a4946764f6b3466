#include "Runtime/Core/Operation.h"

#include "Runtime/Core/Device.h"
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

/// The kinds of \p Bytes at \p Address, if they are tracked.
abi::ValueKind *kindsAt(const void *Address, size_t Bytes) {
  const Allocation *Memory = findAllocation(Address);
  if (!Memory || !Memory->Kinds || !Memory->contains(Address, Bytes))
    return nullptr;
  return Memory->Kinds + (static_cast<const char *>(Address) - Memory->Start);
}

void announce(const Transfer &What) {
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
  waitedFor() = std::move(Outside);
  --currentDevice().part<WaitedFor>().Callbacks;
}

bool isInCallback() { return currentDevice().part<WaitedFor>().Callbacks; }

void copyBytes(const Operation &Op, void *To, const void *From, size_t Bytes) {
  std::memmove(To, From, Bytes);
  if (abi::ValueKind *Kinds = kindsAt(To, Bytes)) {
    if (const abi::ValueKind *Source = kindsAt(From, Bytes))
      std::memmove(Kinds, Source, Bytes);
    else
      std::fill_n(Kinds, Bytes, abi::ValueKind::Bytes);
    // The host may write these bytes unseen.
    if (findAllocation(To)->isHostAccessible())
      std::replace(Kinds, Kinds + Bytes, abi::ValueKind::Unwritten,
                   abi::ValueKind::Bytes);
  }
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
  if (abi::ValueKind *Kinds = kindsAt(To, Bytes))
    std::fill_n(Kinds, Bytes, Kind);
  announce({Op, To, nullptr, Bytes});
}

} // namespace gpuport::rt

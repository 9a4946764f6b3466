#include "Runtime/Warp/Attempt.h"

#include "Runtime/Core/Monitor.h"

#include <thread>

constinit std::atomic<bool> __gpuport_warp_stop = false;

namespace gpuport::rt::warp {
namespace {

/// The copy of a page that nothing has written.
constexpr char Zeros[PageBytes] = {};
/// Its address stands for a copy that is being made.
constexpr char BeingSaved = 0;

std::span<char> pageOf(const Allocation &Memory, size_t Index) {
  size_t Offset = Index * PageBytes;
  return {Memory.Start + Offset, std::min(PageBytes, Memory.Size - Offset)};
}

} // namespace

Buffer::Buffer(Allocation &Memory)
    : Memory(Memory),
      IsWhollyWritten(!Memory.Kinds || Memory.Kinds.isWhollyWritten()),
      NeedsFootprint(monitor() && monitor()->needsFootprint(Memory)) {}

void Buffer::save(size_t Index, Arena &Room) {
  std::atomic<const char *> &Copy = Saved[Index];
  const char *Found = nullptr;
  if (!Copy.compare_exchange_strong(Found, &BeingSaved)) {
    while (Copy.load(std::memory_order_acquire) == &BeingSaved)
      std::this_thread::yield();
    return;
  }
  std::span<char> Bytes = pageOf(Memory, Index);
  const void *Kept =
      Memory.Kinds && Memory.Kinds.isPageUntouched(Index)
          ? Zeros
          : std::memcpy(Room.take(Bytes.size()), Bytes.data(), Bytes.size());
  Copy.store(static_cast<const char *>(Kept), std::memory_order_release);
}

Attempt::Attempt(const Launch &What, const abi::WarpKernel &Code,
                 const Plan &Chosen, std::span<const abi::Gang> Gangs)
    : What(What), Code(Code), Chosen(Chosen), Gangs(Gangs),
      GlobalAtomics(Chosen.Global.Commutes), Better(Chosen) {
  __gpuport_warp_stop = false;
}

Buffer &Attempt::bufferOf(Allocation &Memory) {
  for (Buffer &Known : Buffers)
    if (&Known.Memory == &Memory)
      return Known;
  return Buffers.emplace_back(Memory);
}

void Attempt::undo() {
  for (Buffer &Used : Buffers)
    for (size_t Index = 0;
         Used.IsWritten && Index * PageBytes < Used.Memory.Size; ++Index)
      if (const char *Copy = Used.Saved[Index]) {
        std::span<char> Bytes = pageOf(Used.Memory, Index);
        std::memcpy(Bytes.data(), Copy, Bytes.size());
      }
}

} // namespace gpuport::rt::warp

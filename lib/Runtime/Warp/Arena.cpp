#include "Runtime/Warp/Arena.h"

#include "Runtime/Core/Journal.h"

#include <sys/mman.h>

namespace gpuport::rt::warp {

void Arena::advance(size_t Bytes) {
  while (NextChunk < Chunks.size())
    if (Free = Chunks[NextChunk++]; Bytes <= Free.size())
      return;
  // The first chunk is all that a small launch needs. Later ones have huge
  // pages, which are far quicker to get.
  constexpr size_t First = size_t{1} << 20, Later = size_t{16} << 20;
  size_t Size = std::max(Bytes, Chunks.empty() ? First : Later);
  void *Start = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Start == MAP_FAILED)
    stopUnsupported("checking so large a launch on this machine");
  if (Size > First)
    madvise(Start, Size, MADV_HUGEPAGE);
  Free = Chunks.emplace_back(static_cast<char *>(Start), Size);
  ++NextChunk;
}

} // namespace gpuport::rt::warp

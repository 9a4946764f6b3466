#include "Runtime/Engine/Stacks.h"

#include "Runtime/Core/Journal.h"

#include <bit>
#include <sys/mman.h>

namespace gpuport::rt {
namespace {

constexpr size_t CallBytes = size_t{192} << 10;
constexpr size_t StacksPerSlab = 64;
constexpr size_t GuardBytes = size_t{16} << 10;
/// Every guard is a mapping of its own, and a process has only so many.
constexpr size_t GuardedSlabs = 64;
/// Stacks whose tops were all aligned alike would share a few cache sets.
constexpr size_t Stagger = 5 * 64;
constexpr size_t Margin = GuardBytes + StacksPerSlab * Stagger;

size_t strideOf(size_t Size) { return Size + Margin; }

} // namespace

void StackPool::prepare(size_t FrameBytes) {
  size_t Wanted = std::bit_ceil(FrameBytes + CallBytes + Margin) - Margin;
  if (Wanted <= Size)
    return;
  unmapAll();
  Size = Wanted;
}

char *StackPool::take() {
  if (Free.empty())
    grow();
  char *Top = Free.back();
  Free.pop_back();
  return Top;
}

void StackPool::grow() {
  size_t Stride = strideOf(Size);
  void *Slab = mmap(nullptr, Stride * StacksPerSlab, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Slab == MAP_FAILED)
    stopUnsupported("so many waiting threads on this machine");
  madvise(Slab, Stride * StacksPerSlab, MADV_NOHUGEPAGE);
  Slabs.push_back(static_cast<char *>(Slab));
  for (size_t I = 0; I < StacksPerSlab; ++I) {
    char *Bottom = Slabs.back() + I * Stride;
    if (Slabs.size() <= GuardedSlabs)
      mprotect(Bottom, GuardBytes, PROT_NONE);
    Free.push_back(Bottom + Stride - I * Stagger);
  }
}

void StackPool::unmapAll() {
  for (char *Slab : Slabs)
    munmap(Slab, strideOf(Size) * StacksPerSlab);
  Slabs.clear();
  Free.clear();
}

} // namespace gpuport::rt

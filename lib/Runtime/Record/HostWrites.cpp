#include "Runtime/Record/HostWrites.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace gpuport::rt {

void HostWrites::noteWrite(size_t Offset, size_t Size) {
  std::fill_n(Seen.data() + Offset, Size, 1);
  SeenFrom = std::min(SeenFrom, Offset);
  SeenTo = std::max(SeenTo, Offset + Size);
}

void HostWrites::noteDeviceWrite(size_t Offset, size_t Size) {
  std::copy_n(Memory.Start + Offset, Size, Last.data() + Offset);
  std::fill_n(Seen.data() + Offset, SeenTo ? Size : 0, 0);
  HasDeviceWrites = true;
}

void HostWrites::take(const std::function<void(size_t, size_t, bool)> &Visit) {
  size_t From = std::exchange(SeenFrom, SIZE_MAX),
         To = std::exchange(SeenTo, 0);
  if (!To && std::memcmp(Memory.Start, Last.data(), Memory.Size) == 0)
    return;
  size_t First = SIZE_MAX, End = 0;
  for (size_t At = 0; At < Memory.Size; ++At)
    if (!Seen[At] && Memory.Start[At] != Last[At]) {
      First = std::min(First, At);
      End = At + 1;
    }
  // The outermost values may have bytes that are as they were.
  constexpr size_t Widest = 8;
  First = First / Widest * Widest;
  End = std::min((End + Widest - 1) / Widest * Widest, Memory.Size);

  if (!HasDeviceWrites) {
    From = std::min(From, First);
    Visit(From, std::max(To, End) - From, false);
  } else {
    if (End)
      Visit(0, Memory.Size, true);
    for (const char *At = Seen.data() + std::min(From, To),
                    *Stop = Seen.data() + To;
         At != Stop;) {
      const char *After = std::find(At, Stop, 0);
      if (After != At)
        Visit(At - Seen.data(), After - At, false);
      At = std::find(After, Stop, 1);
    }
  }
  std::ranges::fill(Seen, 0);
  std::copy_n(Memory.Start, Memory.Size, Last.data());
}

} // namespace gpuport::rt

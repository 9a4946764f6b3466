#include "Runtime/Core/Parts.h"

#include <cstdlib>

namespace gpuport::rt {

size_t PartOwner::newSlot() {
  static constinit std::atomic<size_t> Types = 0;
  size_t Slot = Types++;
  if (Slot >= MostTypes)
    std::abort();
  return Slot;
}

} // namespace gpuport::rt

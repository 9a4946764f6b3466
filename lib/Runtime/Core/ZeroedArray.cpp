#include "Runtime/Core/ZeroedArray.h"

#include "Runtime/Core/Journal.h"

namespace gpuport::rt {

void *allocateZeroed(size_t Count, size_t Size) {
  void *Memory = std::calloc(Count, Size);
  if (!Memory)
    stopUnsupported("checking so large an allocation on this machine");
  return Memory;
}

} // namespace gpuport::rt

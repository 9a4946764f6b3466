// The heap behind malloc and new in a kernel.

#include "Runtime/Core/Device.h"
#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Memory.h"
#include "Runtime/Core/Thread.h"

namespace gpuport::rt {
namespace {

void reportBadFree(const Allocation *Memory, const void *Pointer) {
  Finding Fault{
      .Check = "invalid-free",
      .Where = currentThread().Where,
      .Message = "a kernel frees a pointer that malloc or new in a kernel did "
                 "not return",
      .Help = "memory from the host's allocation calls is freed by the host"};
  if (Memory && Memory->Freed && Memory->Start == Pointer) {
    Fault.Message = "a kernel frees memory that is already freed";
    Fault.Help = "let one thread free each allocation, once";
    Fault.Related = Memory->FreedAt;
    Fault.RelatedMessage = "it was freed here";
  }
  report(Fault);
}

} // namespace

extern "C" {

void *__gpuport_malloc(uint64_t Size) {
  // Kernels that allocate run on one worker, so this needs no lock.
  size_t &InUse = currentDevice().HeapBytesUsed;
  size_t Capacity = currentDevice().heapCapacity();
  if (Size > Capacity || InUse > Capacity - Size)
    return nullptr;
  Allocation *Memory =
      allocate(Size, MemoryKind::DeviceHeap, currentThread().Where);
  if (!Memory)
    return nullptr;
  InUse += Size;
  return Memory->Start;
}

void __gpuport_free(void *Pointer) {
  if (!Pointer)
    return;

  Allocation *Memory = findAllocation(Pointer);
  if (!Memory || Memory->Kind != MemoryKind::DeviceHeap || Memory->Freed ||
      Memory->Start != Pointer)
    return reportBadFree(Memory, Pointer);
  currentDevice().HeapBytesUsed -= Memory->Size;
  release(*Memory, currentThread().Where);
}
}

} // namespace gpuport::rt

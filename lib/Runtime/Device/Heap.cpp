// The heap behind malloc and new in a kernel.

#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Program.h"
#include "Runtime/Engine/Lanes.h"
#include "Runtime/Host/Device.h"

namespace gpuport::rt {
namespace {

// Kernels that allocate run on one worker, so this needs no lock.
size_t InUse = 0;

/// AMD's heap grows as needed.
size_t capacity() {
  size_t Bytes = gpu().GlobalMemory;
  if (gpu().Lang == Language::Cuda)
    host::getLimit(&Bytes, host::Limit::HeapSize);
  return Bytes;
}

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

  size_t Capacity = capacity();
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
  InUse -= Memory->Size;
  release(*Memory, currentThread().Where);
}
}

} // namespace gpuport::rt

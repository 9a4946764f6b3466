// Allocation, memory pools and questions about pointers.

#include "Runtime/Adapter/Adapter.h"
#include "Runtime/Adapter/Refusals.h"
#include "Runtime/Host/Allocations.h"
#include "Runtime/Host/Device.h"
#include "Runtime/Host/Modules.h"

namespace gpuport::adapter {

using Pool = API(MemPool_t);

extern "C" {

Error API(Malloc)(void **Pointer, size_t Bytes) {
  return call(allocateDevice, Pointer, Bytes);
}

Error API(MallocManaged)(void **Pointer, size_t Bytes, unsigned Flags) {
  return call([&] {
    return ifValid(refuseIf(IsRocm && Bytes == 0),
                   [&] { return allocateManaged(Pointer, Bytes, Flags); });
  });
}

Error API(MallocHost)(void **Pointer, size_t Bytes) {
  return call(allocatePinned, Pointer, Bytes, 0);
}

Error API(HostAlloc)(void **Pointer, size_t Bytes, unsigned Flags) {
  return call(allocatePinned, Pointer, Bytes, Flags);
}

Error API(MallocPitch)(void **Pointer, size_t *Pitch, size_t RowBytes,
                       size_t Rows) {
  return call(allocatePitched, Pointer, Pitch, RowBytes, Rows);
}

Error API(Malloc3D)(API(PitchedPtr) * Out, API(Extent) Size) {
  return call([&] {
    if (!Out)
      return Status::InvalidValue;
    *Out = {.xsize = Size.width, .ysize = Size.height};
    return allocatePitched(&Out->ptr, &Out->pitch, Size.width,
                           Size.height * Size.depth);
  });
}

Error API(Free)(void *Pointer) { return call(freeDevice, Pointer); }

Error API(FreeHost)(void *Pointer) { return call(freePinned, Pointer); }

Error API(HostRegister)(void *Pointer, size_t Bytes, unsigned Flags) {
  return call(registerHostMemory, Pointer, Bytes, Flags);
}

Error API(HostUnregister)(void *Pointer) {
  return call(unregisterHostMemory, Pointer);
}

Error API(HostGetDevicePointer)(void **OnDevice, void *OnHost, unsigned) {
  return call(mapToDevice, OnDevice, OnHost);
}

Error API(HostGetFlags)(unsigned *Flags, void *Pointer) {
  return call(pinnedFlags, Flags, Pointer);
}

Error API(MemGetInfo)(size_t *Free, size_t *Total) {
  return call(memoryInfo, Free, Total);
}

Error API(PointerGetAttributes)(PointerAttributes *Out, const void *Pointer) {
  return call([&] {
    if (IsRocm6 && !Pointer)
      return Status::InvalidValue;
    PointerType Type = pointerType(Pointer);
    bool Known = Type != PointerType::Unregistered;
    void *Address = const_cast<void *>(Pointer);
    PointerAttributes Found{
        .type = static_cast<API(MemoryType)>(Type),
        .device = Known ? 0 : API(InvalidDeviceId),
        .devicePointer = Known ? Address : nullptr,
        .hostPointer = Type == PointerType::Device ? nullptr : Address};
#ifdef __HIP_PLATFORM_AMD__
    Found.isManaged = Type == PointerType::Managed;
#endif
    return give(Out, Found);
  });
}

Error API(GetSymbolAddress)(void **Address, const void *Symbol) {
  return call(symbolAddress, Address, Symbol);
}

Error API(GetSymbolSize)(size_t *Bytes, const void *Symbol) {
  return call(symbolSize, Bytes, Symbol);
}

#if !GPUPORT_CUDA_13
Error API(MemPrefetchAsync)(const void *Start, size_t Bytes, int Device,
                            Stream In) {
  return call(prefetch, Start, Bytes, Device, In);
}

Error API(MemAdvise)(const void *Start, size_t Bytes, API(MemoryAdvise) Advice,
                     int Device) {
  return call(advise, Start, Bytes, Advice, Device);
}
#endif

Error API(StreamAttachMemAsync)(Stream To, void *Start, size_t, unsigned) {
  return call(attachToStream, To, Start);
}

Error API(MallocAsync)(void **Pointer, size_t Bytes, Stream In) {
  return call(
      [&] { return allocateInStream(Pointer, Bytes, defaultPool(), In); });
}

Error API(MallocFromPoolAsync)(void **Pointer, size_t Bytes, Pool From,
                               Stream In) {
  return call(allocateInStream, Pointer, Bytes, From, In);
}

Error API(FreeAsync)(void *Pointer, Stream In) {
  return call([&] {
    return ifValid(refuseIf(IsRocm6 && !Pointer),
                   [&] { return freeInStream(Pointer, In); });
  });
}

Error API(DeviceGetDefaultMemPool)(Pool *Out, int Device) {
  return call([&] {
    return ifValid(checkDevice(Device),
                   [&] { return give(Out, defaultPool()); });
  });
}

Error API(DeviceGetMemPool)(Pool *Out, int Device) {
  return API(DeviceGetDefaultMemPool)(Out, Device);
}

Error API(MemPoolCreate)(Pool *Out, const API(MemPoolProps) * Properties) {
  return call([&] {
    if (!Properties || Properties->allocType != API(MemAllocationTypePinned) ||
        Properties->location.type != API(MemLocationTypeDevice) ||
        Properties->location.id != 0)
      return Status::InvalidValue;
    return createPool(handle(Out));
  });
}

Error API(MemPoolDestroy)(Pool Which) { return call(destroyPool, Which); }

Error API(MemPoolTrimTo)(Pool Which, size_t) { return call(trimPool, Which); }

Error API(MemPoolGetAttribute)(Pool Of, API(MemPoolAttr) Which, void *Value) {
  return call(getPoolAttribute, Of, static_cast<PoolAttribute>(Which), Value);
}

Error API(MemPoolSetAttribute)(Pool Of, API(MemPoolAttr) Which, void *Value) {
  return call(setPoolAttribute, Of, static_cast<PoolAttribute>(Which), Value);
}
}

} // namespace gpuport::adapter

// Allocating and freeing memory of every kind, within the GPU's capacity.

#ifndef GPUPORT_RUNTIME_HOST_ALLOCATIONS_H
#define GPUPORT_RUNTIME_HOST_ALLOCATIONS_H

#include "Runtime/Host/Streams.h"

#include <cstddef>

namespace gpuport::rt::host {

Status allocateDevice(void **Pointer, size_t Bytes);
Status allocateManaged(void **Pointer, size_t Bytes, unsigned Flags);
Status allocatePinned(void **Pointer, size_t Bytes, unsigned Flags);
Status allocatePitched(void **Pointer, size_t *Pitch, size_t RowBytes,
                       size_t Rows);

// Both wait for the whole device first.
Status freeDevice(void *Pointer);
Status freePinned(void *Pointer);

Status registerHostMemory(void *Pointer, size_t Bytes, unsigned Flags);
Status unregisterHostMemory(void *Pointer);
Status mapToDevice(void **OnDevice, void *OnHost);
Status pinnedFlags(unsigned *Flags, void *Pointer);

Status memoryInfo(size_t *Free, size_t *Total);

/// The numbers are both vendors'.
enum class PointerType { Unregistered, Host, Device, Managed };

PointerType pointerType(const void *Pointer);

using PoolHandle = void *;

/// The numbers are both vendors'.
enum class PoolAttribute {
  FollowEventDependencies = 1,
  AllowOpportunistic,
  AllowInternalDependencies,
  ReleaseThreshold,
  ReservedNow,
  ReservedMost,
  UsedNow,
  UsedMost,
};

PoolHandle defaultPool();
Status createPool(PoolHandle *Created);
Status destroyPool(PoolHandle Pool);
Status trimPool(PoolHandle Pool);
Status getPoolAttribute(PoolHandle Pool, PoolAttribute Which, void *Value);
Status setPoolAttribute(PoolHandle Pool, PoolAttribute Which,
                        const void *Value);
Status allocateInStream(void **Pointer, size_t Bytes, PoolHandle Pool,
                        StreamHandle Stream);
Status freeInStream(void *Pointer, StreamHandle Stream);

// Managed memory is in one place here, so these hints only have to be valid.
// Device -1 is the host.
Status prefetch(const void *Start, size_t Bytes, int Device,
                StreamHandle Stream);
Status advise(const void *Start, size_t Bytes, int Advice, int Device);
Status attachToStream(StreamHandle Stream, const void *Start);

/// Frees all that the program allocated through the API.
void resetAllocations();

} // namespace gpuport::rt::host

#endif

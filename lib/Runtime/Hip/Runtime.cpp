// The calls that only HIP has, or that take other arguments than CUDA's.

#include "Runtime/Adapter/Copies.h"
#include "Runtime/Host/Allocations.h"
#include "Runtime/Host/Device.h"
#include "Runtime/Host/Graphs.h"
#include "Runtime/Host/Modules.h"

#include <cstdio>

namespace gpuport::adapter {
namespace {

template <typename T>
Error fillWith(void *To, T Value, size_t Count, Issue How) {
  size_t Bytes = Count * sizeof(T);
  return call(fill,
              {{To, Bytes}, {Bytes}, static_cast<uint32_t>(Value), sizeof(T)},
              How);
}

} // namespace

Error vendorError(Status Result) {
  switch (Result) {
  case Status::InvalidChannelDescriptor:
  case Status::InvalidFilterSetting:
  case Status::InvalidNormSetting:
    return hipErrorInvalidValue;
  case Status::MisalignedAddress:
    return hipErrorIllegalAddress;
  case Status::DeviceUnavailable:
    return hipErrorLaunchFailure;
  default:
    return static_cast<Error>(Result);
  }
}

Conventions vendorConventions() {
  return {.BadLaunchShape = Status::InvalidConfiguration,
          .BeyondLaunchBounds = Status::LaunchFailure,
          .UnregisteredKernel = Status::InvalidKernel,
          .SuccessClearsLastError = HIP_VERSION_MAJOR < 7,
          .IdleStreamWaitsForLegacy = true,
          .PrintsBadBlasParameter = false,
          .EventFlags = hipEventBlockingSync | hipEventDisableTiming |
                        hipEventInterprocess | hipEventDisableSystemFence |
                        hipEventReleaseToDevice | hipEventReleaseToSystem};
}

extern "C" {

// Host code reaches a managed variable through \p Pointer.
void __hipRegisterManagedVar(const abi::Module *From, void **Pointer, void *,
                             const char *Symbol) {
  ApiCall Call;
  *Pointer = variableAddress(*From, Symbol);
}

Error hipInit(unsigned) {
  return query([] { return Status::Success; });
}

Error hipExtGetLastError() { return hipGetLastError(); }

Error hipDeviceGet(hipDevice_t *Out, int Device) {
  return query([&] {
    return ifValid(checkDevice(Device), [&] { return give(Out, Device); });
  });
}

Error hipDeviceGetName(char *Name, int Room, hipDevice_t Device) {
  return query([&] {
    if (!Name || Room <= 0)
      return Status::InvalidValue;
    std::snprintf(Name, Room, "%s",
                  answerText("name", device().ProductName).c_str());
    return checkDevice(Device);
  });
}

Error hipDeviceTotalMem(size_t *Bytes, hipDevice_t Device) {
  return query([&] {
    return ifValid(checkDevice(Device), [&] {
      return give(Bytes, answer("totalGlobalMem", device().GlobalMemory));
    });
  });
}

int hipGetStreamDeviceId(Stream) { return 0; }

Error hipHostMalloc(void **Pointer, size_t Bytes, unsigned Flags) {
  return call(allocatePinned, Pointer, Bytes, Flags);
}

Error hipHostFree(void *Pointer) { return call(freePinned, Pointer); }

Error hipExtMallocWithFlags(void **Pointer, size_t Bytes, unsigned) {
  return call(allocateDevice, Pointer, Bytes);
}

Error hipMemcpyWithStream(void *To, const void *From, size_t Bytes,
                          CopyKind Kind, Stream In) {
  return call([&] {
    return ifValid(copy(linearCopy(To, From, Bytes, direction(Kind)), {In}),
                   [&] { return synchronizeStream(In); });
  });
}

// ROCm 7 made the sources constant.
using HostSource =
    std::conditional_t<(HIP_VERSION_MAJOR < 7), void, const void> *;

#define DEFINE_COPIES(Way, Source, Kind)                                       \
  Error hipMemcpy##Way(void *To, Source From, size_t Bytes) {                  \
    return hipMemcpy(To, From, Bytes, Kind);                                   \
  }                                                                            \
  Error hipMemcpy##Way##Async(void *To, Source From, size_t Bytes,             \
                              Stream In) {                                     \
    return hipMemcpyAsync(To, From, Bytes, Kind, In);                          \
  }

DEFINE_COPIES(HtoD, HostSource, hipMemcpyHostToDevice)
DEFINE_COPIES(DtoH, hipDeviceptr_t, hipMemcpyDeviceToHost)
DEFINE_COPIES(DtoD, hipDeviceptr_t, hipMemcpyDeviceToDevice)

#define DEFINE_FILLS(Bits, Type)                                               \
  Error hipMemsetD##Bits(void *To, Type Value, size_t Count) {                 \
    return fillWith(To, Value, Count, {});                                     \
  }                                                                            \
  Error hipMemsetD##Bits##Async(void *To, Type Value, size_t Count,            \
                                Stream In) {                                   \
    return fillWith(To, Value, Count, async(In));                              \
  }

DEFINE_FILLS(8, unsigned char)
DEFINE_FILLS(16, unsigned short)
DEFINE_FILLS(32, int)

Error hipOccupancyMaxPotentialBlockSize(int *GridSize, int *BlockSize,
                                        const void *Kernel, size_t SharedBytes,
                                        int Limit) {
  return call(bestBlockSize, GridSize, BlockSize, Kernel, SharedBytes, Limit);
}

Error hipGraphInstantiate(Executable *Out, Graph From, GraphNode *, char *,
                          size_t) {
  return call(instantiateGraph, handle(Out), From);
}

Error hipGraphExecUpdate(Executable Which, Graph From, GraphNode *Culprit,
                         hipGraphExecUpdateResult *Out) {
  return call([&] {
    UpdateResult Result{};
    Status Ending = updateExecutable(Which, From, Result);
    give(Culprit, nullptr);
    give(Out, Result);
    return Ending;
  });
}
}

} // namespace gpuport::adapter

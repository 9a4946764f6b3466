// The calls that only CUDA has, or that take other arguments than HIP's.

#include "Runtime/Adapter/Adapter.h"
#include "Runtime/Host/Allocations.h"
#include "Runtime/Host/Device.h"
#include "Runtime/Host/Graphs.h"

namespace gpuport::adapter {
namespace {

#if CUDART_VERSION >= 12020
int deviceAt(cudaMemLocation Location) {
  if (Location.type == cudaMemLocationTypeDevice)
    return Location.id < 0 ? cudaInvalidDeviceId : Location.id;
  return Location.type == cudaMemLocationTypeInvalid ? cudaInvalidDeviceId
                                                     : cudaCpuDeviceId;
}
#endif

/// Whether \p Attribute can change a launch's speed, but not its result.
bool isHint(const cudaLaunchAttribute &Attribute) {
  switch (Attribute.id) {
  case cudaLaunchAttributeIgnore:
  case cudaLaunchAttributeAccessPolicyWindow:
  case cudaLaunchAttributeSynchronizationPolicy:
  case cudaLaunchAttributeClusterSchedulingPolicyPreference:
  case cudaLaunchAttributeProgrammaticStreamSerialization:
  case cudaLaunchAttributePriority:
  case cudaLaunchAttributeMemSyncDomainMap:
  case cudaLaunchAttributeMemSyncDomain:
    return true;
  case cudaLaunchAttributeClusterDimension: {
    auto [X, Y, Z] = Attribute.val.clusterDim;
    return X * Y * Z == 1;
  }
  default:
    return false;
  }
}

} // namespace

Error vendorError(Status Result) { return static_cast<Error>(Result); }

Conventions vendorConventions() {
  Status BadShape =
      GPUPORT_CUDA_13 ? Status::InvalidValue : Status::InvalidConfiguration;
  return {.BadLaunchShape = BadShape,
          .BeyondLaunchBounds = Status::InvalidValue,
          .UnregisteredKernel = Status::InvalidHandle,
          .SuccessClearsLastError = false,
          .IdleStreamWaitsForLegacy = false,
          .PrintsBadBlasParameter = true,
          .EventFlags = cudaEventBlockingSync | cudaEventDisableTiming |
                        cudaEventInterprocess};
}

extern "C" {

void __cudaRegisterFatBinaryEnd(const abi::Module *) {}

Error cudaInitDevice(int Device, unsigned, unsigned) {
  return call(checkDevice, Device);
}

Error cudaLaunchKernelExC(const cudaLaunchConfig_t *Config, const void *Kernel,
                          void **Arguments) {
  return call([&] {
    if (!Config)
      return Status::InvalidValue;
    KernelCall Call{Kernel,
                    {shape(Config->gridDim), shape(Config->blockDim),
                     Config->dynamicSmemBytes},
                    Arguments};
    for (const auto &Attribute : std::span(Config->attrs, Config->numAttrs)) {
      if (Attribute.id == cudaLaunchAttributeCooperative)
        Call.Cooperative = Attribute.val.cooperative;
      else if (Attribute.id == cudaLaunchAttributeClusterDimension &&
               !isHint(Attribute))
        unsupported("a launch in clusters of blocks");
      else if (!isHint(Attribute))
        unsupported("launch attribute", Attribute.id);
    }
    return launchKernel(Call, Config->stream);
  });
}

Error cudaFuncGetName(const char **Name, const void *Kernel) {
  return call(kernelSymbol, Name, Kernel);
}

Error cudaStreamSetAttribute(Stream Of, cudaStreamAttrID Which,
                             const cudaStreamAttrValue *Value) {
  return call([&] {
    StreamInfo Info;
    return Value && isHint({.id = Which, .val = *Value})
               ? describeStream(Of, Info)
               : Status::InvalidValue;
  });
}

Error cudaCtxResetPersistingL2Cache() {
  return call([] { return Status::Success; });
}

Error cudaGraphInstantiate(Executable *Out, Graph From, unsigned long long) {
  return call(instantiateGraph, handle(Out), From);
}

Error cudaGraphExecUpdate(Executable Which, Graph From,
                          cudaGraphExecUpdateResultInfo *Info) {
  return call([&] {
    UpdateResult Result{};
    Status Ending = updateExecutable(Which, From, Result);
    give(Info, cudaGraphExecUpdateResultInfo{
                   static_cast<cudaGraphExecUpdateResult>(Result)});
    return Ending;
  });
}

#if CUDART_VERSION >= 12020
#if GPUPORT_CUDA_13
#define BY_LOCATION(Name) Name
#else
#define BY_LOCATION(Name) Name##_v2
#endif

Error BY_LOCATION(cudaMemPrefetchAsync)(const void *Start, size_t Bytes,
                                        cudaMemLocation To, unsigned,
                                        Stream In) {
  return call(prefetch, Start, Bytes, deviceAt(To), In);
}

Error BY_LOCATION(cudaMemAdvise)(const void *Start, size_t Bytes,
                                 cudaMemoryAdvise Advice,
                                 cudaMemLocation About) {
  return call(advise, Start, Bytes, Advice, deviceAt(About));
}
#endif

// For CUDA 13, the front end declares these in terms of their successors.
#if !GPUPORT_CUDA_13
Error cudaThreadSynchronize() { return cudaDeviceSynchronize(); }

Error cudaThreadExit() { return cudaDeviceReset(); }

Error cudaThreadGetLimit(size_t *Value, cudaLimit Which) {
  return cudaDeviceGetLimit(Value, Which);
}

Error cudaThreadSetLimit(cudaLimit Which, size_t Value) {
  return cudaDeviceSetLimit(Which, Value);
}

Error cudaThreadGetCacheConfig(cudaFuncCache *Config) {
  return cudaDeviceGetCacheConfig(Config);
}

Error cudaThreadSetCacheConfig(cudaFuncCache Config) {
  return cudaDeviceSetCacheConfig(Config);
}
#endif
}

} // namespace gpuport::adapter

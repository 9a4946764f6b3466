// CUDA's spelling, for the adapter's shared source.

#ifndef GPUPORT_RUNTIME_CUDA_NAMES_H
#define GPUPORT_RUNTIME_CUDA_NAMES_H

#define CUDA_ENABLE_DEPRECATED
#include <cuda_runtime_api.h>

#define API(Name) cuda##Name
#define INTERNAL_API(Name) __cuda##Name
#define DEVICE_ATTRIBUTE(Name) cudaDevAttr##Name

/// CUDA 13 changed the arguments of some calls, which in CUDA 12 are as HIP's.
#define GPUPORT_CUDA_13 (CUDART_VERSION >= 13000)

namespace gpuport::adapter {

using DeviceProperties = cudaDeviceProp;
using DeviceAttribute = cudaDeviceAttr;
using DeviceLimit = cudaLimit;
using CacheConfig = cudaFuncCache;
using PointerAttributes = cudaPointerAttributes;
using ChangedCopy = const cudaMemcpy3DParms;
using CooperativeBytes = size_t;

constexpr int ApiVersion = CUDART_VERSION;
constexpr int AttributeEnd = cudaDevAttrMax;

} // namespace gpuport::adapter

#endif

// HIP's spelling, for the adapter's shared source.

#ifndef GPUPORT_RUNTIME_HIP_NAMES_H
#define GPUPORT_RUNTIME_HIP_NAMES_H

#include <hip/hip_runtime_api.h>

#define API(Name) hip##Name
#define INTERNAL_API(Name) __hip##Name
#define DEVICE_ATTRIBUTE(Name) hipDeviceAttribute##Name

#define GPUPORT_CUDA_13 0

namespace gpuport::adapter {

using DeviceProperties = hipDeviceProp_t;
using DeviceAttribute = hipDeviceAttribute_t;
using DeviceLimit = hipLimit_t;
using CacheConfig = hipFuncCache_t;
using PointerAttributes = hipPointerAttribute_t;
using ChangedCopy = hipMemcpy3DParms;
using CooperativeBytes = unsigned;

constexpr int ApiVersion = HIP_VERSION;
constexpr int AttributeEnd = hipDeviceAttributeAmdSpecificEnd;

} // namespace gpuport::adapter

#endif

// What ROCm's runtime refuses although CUDA's takes it. Each function gives the
// refusal under ROCm, and Success otherwise.

#ifndef GPUPORT_RUNTIME_ADAPTER_REFUSALS_H
#define GPUPORT_RUNTIME_ADAPTER_REFUSALS_H

#include "Runtime/Adapter/Adapter.h"
#include "Runtime/Host/Device.h"

namespace gpuport::adapter {

#ifdef __HIP_PLATFORM_AMD__
constexpr bool IsRocm = true, IsRocm6 = HIP_VERSION_MAJOR < 7;
#else
constexpr bool IsRocm = false, IsRocm6 = false;
#endif

constexpr Status refuseIf(bool Refused, Status Why = Status::InvalidValue) {
  return Refused ? Why : Status::Success;
}

/// ROCm has only the stack's and the heap's.
inline Status checkLimit(DeviceLimit Which) {
#ifdef __HIP_PLATFORM_AMD__
  if (Which >= hipLimitRange)
    return Status::InvalidValue;
  // ROCm 7 has limits of its own, for scratch memory.
  if (static_cast<int>(Which) > static_cast<int>(Limit::PersistingL2Size))
    unsupported("limit", Which);
#endif
  return refuseIf(IsRocm && Which != API(LimitStackSize) &&
                      Which != API(LimitMallocHeapSize),
                  Status::UnsupportedLimit);
}

/// The stacks of a wavefront's lanes share 2^15 - 1 units of 256 bytes, of
/// which each lane leaves 64 bytes to the compiler.
inline Status checkLimit(DeviceLimit Which, size_t Value) {
  size_t LargestStack = ((1 << 15) - 1) * 256 / device().WarpSize - 64;
  return IsRocm && Which == API(LimitStackSize) ? refuseIf(Value > LargestStack)
                                                : checkLimit(Which);
}

/// ROCm has these among a device's properties alone.
inline Status checkAttribute([[maybe_unused]] DeviceAttribute Which) {
#ifdef __HIP_PLATFORM_AMD__
  switch (Which) {
  case hipDeviceAttributeSingleToDoublePrecisionPerfRatio:
  case hipDeviceAttributeTccDriver:
  case hipDeviceAttributeClockInstructionRate:
  case hipDeviceAttributeLuid:
  case hipDeviceAttributeMaxThreadsDim:
  case hipDeviceAttributeMaxSurface1DLayered:
  case hipDeviceAttributeMaxSurface2D:
  case hipDeviceAttributeMaxSurface2DLayered:
  case hipDeviceAttributeMaxSurface3D:
  case hipDeviceAttributeMaxSurfaceCubemap:
  case hipDeviceAttributeMaxSurfaceCubemapLayered:
  case hipDeviceAttributeMaxTexture1DLayered:
  case hipDeviceAttributeMaxTexture2DGather:
  case hipDeviceAttributeMaxTexture2DLayered:
  case hipDeviceAttributeMaxTexture2DLinear:
  case hipDeviceAttributeMaxTexture2DMipmap:
  case hipDeviceAttributeMaxTexture3DAlt:
  case hipDeviceAttributeMaxTextureCubemapLayered:
    return Status::InvalidValue;
  default:
    break;
  }
#endif
  return Status::Success;
}

/// ROCm takes one of two flags, and not both.
inline Status checkGraphFlags(unsigned long long Flags) {
  return refuseIf(IsRocm && Flags != 0 &&
                  Flags != API(GraphInstantiateFlagAutoFreeOnLaunch) &&
                  Flags != API(GraphInstantiateFlagUseNodePriority));
}

} // namespace gpuport::adapter

#endif

// The device's attributes that both vendors have under one name.

#include "Runtime/Adapter/Attributes.h"
#include "Runtime/Adapter/Refusals.h"
#include "Runtime/Host/Device.h"

namespace gpuport::adapter {

std::optional<Attribute> attribute(const DeviceProperties &P,
                                   DeviceAttribute Which) {
  const Datasheet &Sheet = device().Sheet;
  switch (Which) {
    ATTRIBUTE(MaxThreadsPerBlock, maxThreadsPerBlock)
    ATTRIBUTE(WarpSize, warpSize)
    ATTRIBUTE(MaxSharedMemoryPerBlock, sharedMemPerBlock)
    ATTRIBUTE(TotalConstantMemory, totalConstMem)
    ATTRIBUTE(MaxPitch, memPitch)
    ATTRIBUTE(MaxRegistersPerBlock, regsPerBlock)
    ATTRIBUTE(MaxRegistersPerMultiprocessor, regsPerMultiprocessor)
    ATTRIBUTE(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor)
    ATTRIBUTE(ComputeCapabilityMajor, major)
    ATTRIBUTE(ComputeCapabilityMinor, minor)
    ATTRIBUTE(TextureAlignment, textureAlignment)
    ATTRIBUTE(TexturePitchAlignment, texturePitchAlignment)
    ATTRIBUTE(SurfaceAlignment, surfaceAlignment)
    ATTRIBUTE(Integrated, integrated)
    ATTRIBUTE(CanMapHostMemory, canMapHostMemory)
    ATTRIBUTE(ConcurrentKernels, concurrentKernels)
    ATTRIBUTE(EccEnabled, ECCEnabled)
    ATTRIBUTE(PciBusId, pciBusID)
    ATTRIBUTE(PciDeviceId, pciDeviceID)
    ATTRIBUTE(TccDriver, tccDriver)
    ATTRIBUTE(L2CacheSize, l2CacheSize)
    ATTRIBUTE(AsyncEngineCount, asyncEngineCount)
    ATTRIBUTE(UnifiedAddressing, unifiedAddressing)
    ATTRIBUTE(StreamPrioritiesSupported, streamPrioritiesSupported)
    ATTRIBUTE(GlobalL1CacheSupported, globalL1CacheSupported)
    ATTRIBUTE(LocalL1CacheSupported, localL1CacheSupported)
    ATTRIBUTE(ManagedMemory, managedMemory)
    ATTRIBUTE(IsMultiGpuBoard, isMultiGpuBoard)
    ATTRIBUTE(MultiGpuBoardGroupID, multiGpuBoardGroupID)
    ATTRIBUTE(HostNativeAtomicSupported, hostNativeAtomicSupported)
    ATTRIBUTE(PageableMemoryAccess, pageableMemoryAccess)
    ATTRIBUTE(PageableMemoryAccessUsesHostPageTables,
              pageableMemoryAccessUsesHostPageTables)
    ATTRIBUTE(ConcurrentManagedAccess, concurrentManagedAccess)
    ATTRIBUTE(DirectManagedMemAccessFromHost, directManagedMemAccessFromHost)
    ATTRIBUTE(ComputePreemptionSupported, computePreemptionSupported)
    ATTRIBUTE(CanUseHostPointerForRegisteredMem,
              canUseHostPointerForRegisteredMem)
    ATTRIBUTE(CooperativeLaunch, cooperativeLaunch)
    ATTRIBUTE(HostRegisterSupported, hostRegisterSupported)
    ATTRIBUTE(MemoryPoolsSupported, memoryPoolsSupported)
    ATTRIBUTE(MaxTexture1DWidth, maxTexture1D)
    ATTRIBUTE(MaxBlockDimX, maxThreadsDim[0])
    ATTRIBUTE(MaxBlockDimY, maxThreadsDim[1])
    ATTRIBUTE(MaxBlockDimZ, maxThreadsDim[2])
    ATTRIBUTE(MaxGridDimX, maxGridSize[0])
    ATTRIBUTE(MaxGridDimY, maxGridSize[1])
    ATTRIBUTE(MaxGridDimZ, maxGridSize[2])
    ATTRIBUTE(MaxTexture2DWidth, maxTexture2D[0])
    ATTRIBUTE(MaxTexture2DHeight, maxTexture2D[1])
    ATTRIBUTE(MaxTexture3DWidth, maxTexture3D[0])
    ATTRIBUTE(MaxTexture3DHeight, maxTexture3D[1])
    ATTRIBUTE(MaxTexture3DDepth, maxTexture3D[2])
    ATTRIBUTE_IS(ClockRate, clockRate, Sheet.ClockRate)
    ATTRIBUTE_IS(MemoryClockRate, memoryClockRate, Sheet.MemoryClockRate)
    ATTRIBUTE_IS(SingleToDoublePrecisionPerfRatio,
                 singleToDoublePrecisionPerfRatio, Sheet.SingleToDoubleRatio)
    ATTRIBUTE_IS(KernelExecTimeout, kernelExecTimeoutEnabled, 0)
    ATTRIBUTE_IS(ComputeMode, computeMode, 0)
  default:
    return vendorAttribute(P, Which);
  }
}

extern "C" Error API(DeviceGetAttribute)(int *Value, DeviceAttribute Which,
                                         int Device) {
  return query([&] {
    if (failed(checkDevice(Device)))
      return Status::InvalidDevice;
    if (Status Refusal = checkAttribute(Which); failed(Refusal))
      return Refusal;
    if (std::optional<Attribute> Found = attribute(deviceProperties(), Which))
      return give(Value, Found->answered());
    if (Which > 0 && Which < AttributeEnd)
      unsupported("device attribute", Which);
    return Status::InvalidValue;
  });
}

} // namespace gpuport::adapter

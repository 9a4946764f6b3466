// The device's attributes that both vendors have under one name.

#include "Runtime/Adapter/Attributes.h"
#include "Runtime/Host/Device.h"

namespace gpuport::adapter {

std::optional<int> attribute(const DeviceProperties &P, DeviceAttribute Which) {
  const Datasheet &Sheet = device().Sheet;
  // NOLINTBEGIN(bugprone-branch-clone): this is a table.
  switch (Which) {
    ATTRIBUTE(MaxThreadsPerBlock, P.maxThreadsPerBlock)
    ATTRIBUTE(WarpSize, P.warpSize)
    ATTRIBUTE(MaxSharedMemoryPerBlock, P.sharedMemPerBlock)
    ATTRIBUTE(TotalConstantMemory, P.totalConstMem)
    ATTRIBUTE(MaxPitch, P.memPitch)
    ATTRIBUTE(MaxRegistersPerBlock, P.regsPerBlock)
    ATTRIBUTE(MaxRegistersPerMultiprocessor, P.regsPerMultiprocessor)
    ATTRIBUTE(MaxThreadsPerMultiProcessor, P.maxThreadsPerMultiProcessor)
    ATTRIBUTE(ComputeCapabilityMajor, P.major)
    ATTRIBUTE(ComputeCapabilityMinor, P.minor)
    ATTRIBUTE(TextureAlignment, P.textureAlignment)
    ATTRIBUTE(TexturePitchAlignment, P.texturePitchAlignment)
    ATTRIBUTE(SurfaceAlignment, P.surfaceAlignment)
    ATTRIBUTE(Integrated, P.integrated)
    ATTRIBUTE(CanMapHostMemory, P.canMapHostMemory)
    ATTRIBUTE(ConcurrentKernels, P.concurrentKernels)
    ATTRIBUTE(EccEnabled, P.ECCEnabled)
    ATTRIBUTE(PciBusId, P.pciBusID)
    ATTRIBUTE(PciDeviceId, P.pciDeviceID)
    ATTRIBUTE(TccDriver, P.tccDriver)
    ATTRIBUTE(L2CacheSize, P.l2CacheSize)
    ATTRIBUTE(AsyncEngineCount, P.asyncEngineCount)
    ATTRIBUTE(UnifiedAddressing, P.unifiedAddressing)
    ATTRIBUTE(StreamPrioritiesSupported, P.streamPrioritiesSupported)
    ATTRIBUTE(GlobalL1CacheSupported, P.globalL1CacheSupported)
    ATTRIBUTE(LocalL1CacheSupported, P.localL1CacheSupported)
    ATTRIBUTE(ManagedMemory, P.managedMemory)
    ATTRIBUTE(IsMultiGpuBoard, P.isMultiGpuBoard)
    ATTRIBUTE(MultiGpuBoardGroupID, P.multiGpuBoardGroupID)
    ATTRIBUTE(HostNativeAtomicSupported, P.hostNativeAtomicSupported)
    ATTRIBUTE(PageableMemoryAccess, P.pageableMemoryAccess)
    ATTRIBUTE(PageableMemoryAccessUsesHostPageTables,
              P.pageableMemoryAccessUsesHostPageTables)
    ATTRIBUTE(ConcurrentManagedAccess, P.concurrentManagedAccess)
    ATTRIBUTE(DirectManagedMemAccessFromHost, P.directManagedMemAccessFromHost)
    ATTRIBUTE(ComputePreemptionSupported, P.computePreemptionSupported)
    ATTRIBUTE(CanUseHostPointerForRegisteredMem,
              P.canUseHostPointerForRegisteredMem)
    ATTRIBUTE(CooperativeLaunch, P.cooperativeLaunch)
    ATTRIBUTE(HostRegisterSupported, P.hostRegisterSupported)
    ATTRIBUTE(MemoryPoolsSupported, P.memoryPoolsSupported)
    ATTRIBUTE(MaxTexture1DWidth, P.maxTexture1D)
    ATTRIBUTE(MaxBlockDimX, P.maxThreadsDim[0])
    ATTRIBUTE(MaxBlockDimY, P.maxThreadsDim[1])
    ATTRIBUTE(MaxBlockDimZ, P.maxThreadsDim[2])
    ATTRIBUTE(MaxGridDimX, P.maxGridSize[0])
    ATTRIBUTE(MaxGridDimY, P.maxGridSize[1])
    ATTRIBUTE(MaxGridDimZ, P.maxGridSize[2])
    ATTRIBUTE(MaxTexture2DWidth, P.maxTexture2D[0])
    ATTRIBUTE(MaxTexture2DHeight, P.maxTexture2D[1])
    ATTRIBUTE(MaxTexture3DWidth, P.maxTexture3D[0])
    ATTRIBUTE(MaxTexture3DHeight, P.maxTexture3D[1])
    ATTRIBUTE(MaxTexture3DDepth, P.maxTexture3D[2])
    ATTRIBUTE(ClockRate, Sheet.ClockRate)
    ATTRIBUTE(MemoryClockRate, Sheet.MemoryClockRate)
    ATTRIBUTE(SingleToDoublePrecisionPerfRatio, Sheet.SingleToDoubleRatio)
    ATTRIBUTE(KernelExecTimeout, 0)
    ATTRIBUTE(ComputeMode, 0)
  default:
    return vendorAttribute(P, Which);
  }
  // NOLINTEND(bugprone-branch-clone)
}

extern "C" Error API(DeviceGetAttribute)(int *Value, DeviceAttribute Which,
                                         int Device) {
  return query([&] {
    if (failed(checkDevice(Device)))
      return Status::InvalidDevice;
    if (std::optional<int> Found = attribute(deviceProperties(), Which))
      return give(Value, *Found);
    if (Which > 0 && Which < AttributeEnd)
      unsupported("device attribute", Which);
    return Status::InvalidValue;
  });
}

} // namespace gpuport::adapter

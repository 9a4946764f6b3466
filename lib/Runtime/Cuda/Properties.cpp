// The device's properties and attributes, as CUDA lists them.

#include "Runtime/Adapter/Attributes.h"
#include "Runtime/Host/Device.h"

#include <algorithm>

namespace gpuport::adapter {
namespace {

template <size_t Count>
void assign(int (&Field)[Count], const int (&Values)[Count]) {
  std::ranges::copy(Values, Field);
}

void addImageLimits(cudaDeviceProp &P) {
  P.maxTexture1DMipmap = P.maxTextureCubemap = 32768;
  assign(P.maxTexture2DMipmap, {32768, 32768});
  assign(P.maxTexture2DLinear, {131072, 65000, 2097120});
  assign(P.maxTexture2DGather, {32768, 32768});
  assign(P.maxTexture3DAlt, {8192, 8192, 32768});
  assign(P.maxTexture1DLayered, {32768, 2048});
  assign(P.maxTexture2DLayered, {32768, 32768, 2048});
  assign(P.maxTextureCubemapLayered, {32768, 2046});
  P.maxSurface1D = P.maxSurfaceCubemap = 32768;
  assign(P.maxSurface2D, {131072, 65536});
  assign(P.maxSurface3D, {16384, 16384, 16384});
  assign(P.maxSurface1DLayered, {32768, 2048});
  assign(P.maxSurface2DLayered, {32768, 32768, 2048});
  assign(P.maxSurfaceCubemapLayered, {32768, 2046});
}

} // namespace

std::optional<int> vendorAttribute(const DeviceProperties &P,
                                   DeviceAttribute Which) {
  switch (Which) {
    ATTRIBUTE(MultiProcessorCount, P.multiProcessorCount)
    ATTRIBUTE(GpuOverlap, 1)
    ATTRIBUTE(PciDomainId, P.pciDomainID)
    ATTRIBUTE(GlobalMemoryBusWidth, P.memoryBusWidth)
    ATTRIBUTE(MaxSharedMemoryPerMultiprocessor, P.sharedMemPerMultiprocessor)
    ATTRIBUTE(MaxSharedMemoryPerBlockOptin, P.sharedMemPerBlockOptin)
    ATTRIBUTE(MaxBlocksPerMultiprocessor, P.maxBlocksPerMultiProcessor)
    ATTRIBUTE(MaxPersistingL2CacheSize, P.persistingL2CacheMaxSize)
    ATTRIBUTE(MaxAccessPolicyWindowSize, P.accessPolicyMaxWindowSize)
    ATTRIBUTE(ReservedSharedMemoryPerBlock, P.reservedSharedMemPerBlock)
    ATTRIBUTE(HostRegisterReadOnlySupported, P.hostRegisterReadOnlySupported)
    ATTRIBUTE(SparseCudaArraySupported, P.sparseCudaArraySupported)
    ATTRIBUTE(GPUDirectRDMASupported, P.gpuDirectRDMASupported)
    ATTRIBUTE(MemoryPoolSupportedHandleTypes, P.memoryPoolSupportedHandleTypes)
    ATTRIBUTE(ClusterLaunch, P.clusterLaunch)
    ATTRIBUTE(IpcEventSupport, P.ipcEventSupported)
    ATTRIBUTE(MaxTexture1DLinearWidth, device().Sheet.MaxTexture1DLinear)
    ATTRIBUTE(MaxSurface1DWidth, P.maxSurface1D)
    ATTRIBUTE(MaxTexture1DLayeredWidth, P.maxTexture1DLayered[0])
    ATTRIBUTE(MaxTexture1DLayeredLayers, P.maxTexture1DLayered[1])
    ATTRIBUTE(MaxTexture2DLayeredWidth, P.maxTexture2DLayered[0])
    ATTRIBUTE(MaxTexture2DLayeredHeight, P.maxTexture2DLayered[1])
    ATTRIBUTE(MaxTexture2DLayeredLayers, P.maxTexture2DLayered[2])
    ATTRIBUTE(MaxTexture2DLinearWidth, P.maxTexture2DLinear[0])
    ATTRIBUTE(MaxTexture2DLinearHeight, P.maxTexture2DLinear[1])
    ATTRIBUTE(MaxTexture2DLinearPitch, P.maxTexture2DLinear[2])
    ATTRIBUTE(MaxSurface2DWidth, P.maxSurface2D[0])
    ATTRIBUTE(MaxSurface2DHeight, P.maxSurface2D[1])
    ATTRIBUTE(MaxSurface3DWidth, P.maxSurface3D[0])
    ATTRIBUTE(MaxSurface3DHeight, P.maxSurface3D[1])
    ATTRIBUTE(MaxSurface3DDepth, P.maxSurface3D[2])
  default:
    return std::nullopt;
  }
}

void addVendorProperties(cudaDeviceProp &P) {
  addImageLimits(P);
  P.computePreemptionSupported = P.hostRegisterReadOnlySupported = 1;
  P.clusterLaunch = P.unifiedFunctionPointers = 1;
  P.accessPolicyMaxWindowSize = 134217728;
#if GPUPORT_CUDA_13
  const cudaDeviceAttr Removed[] = {
#define REMOVED(FIELD, ATTRIBUTE) ATTRIBUTE,
#include "Runtime/Cuda/RemovedProperties.def"
  };
  std::ranges::transform(Removed, P.reserved, [&](cudaDeviceAttr Which) {
    return attribute(P, Which).value_or(0);
  });
#endif
}

} // namespace gpuport::adapter

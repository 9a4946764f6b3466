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

std::optional<Attribute> vendorAttribute(const DeviceProperties &P,
                                         DeviceAttribute Which) {
  switch (Which) {
    ATTRIBUTE(MultiProcessorCount, multiProcessorCount)
    ATTRIBUTE_IS(GpuOverlap, deviceOverlap, 1)
    ATTRIBUTE(PciDomainId, pciDomainID)
    ATTRIBUTE(GlobalMemoryBusWidth, memoryBusWidth)
    ATTRIBUTE(MaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor)
    ATTRIBUTE(MaxSharedMemoryPerBlockOptin, sharedMemPerBlockOptin)
    ATTRIBUTE(MaxBlocksPerMultiprocessor, maxBlocksPerMultiProcessor)
    ATTRIBUTE(MaxPersistingL2CacheSize, persistingL2CacheMaxSize)
    ATTRIBUTE(MaxAccessPolicyWindowSize, accessPolicyMaxWindowSize)
    ATTRIBUTE(ReservedSharedMemoryPerBlock, reservedSharedMemPerBlock)
    ATTRIBUTE(HostRegisterReadOnlySupported, hostRegisterReadOnlySupported)
    ATTRIBUTE(SparseCudaArraySupported, sparseCudaArraySupported)
    ATTRIBUTE(GPUDirectRDMASupported, gpuDirectRDMASupported)
    ATTRIBUTE(MemoryPoolSupportedHandleTypes, memoryPoolSupportedHandleTypes)
    ATTRIBUTE(ClusterLaunch, clusterLaunch)
    ATTRIBUTE(IpcEventSupport, ipcEventSupported)
    ATTRIBUTE_IS(MaxTexture1DLinearWidth, maxTexture1DLinear,
                 device().Sheet.MaxTexture1DLinear)
    ATTRIBUTE(MaxSurface1DWidth, maxSurface1D)
    ATTRIBUTE(MaxTexture1DLayeredWidth, maxTexture1DLayered[0])
    ATTRIBUTE(MaxTexture1DLayeredLayers, maxTexture1DLayered[1])
    ATTRIBUTE(MaxTexture2DLayeredWidth, maxTexture2DLayered[0])
    ATTRIBUTE(MaxTexture2DLayeredHeight, maxTexture2DLayered[1])
    ATTRIBUTE(MaxTexture2DLayeredLayers, maxTexture2DLayered[2])
    ATTRIBUTE(MaxTexture2DLinearWidth, maxTexture2DLinear[0])
    ATTRIBUTE(MaxTexture2DLinearHeight, maxTexture2DLinear[1])
    ATTRIBUTE(MaxTexture2DLinearPitch, maxTexture2DLinear[2])
    ATTRIBUTE(MaxSurface2DWidth, maxSurface2D[0])
    ATTRIBUTE(MaxSurface2DHeight, maxSurface2D[1])
    ATTRIBUTE(MaxSurface3DWidth, maxSurface3D[0])
    ATTRIBUTE(MaxSurface3DHeight, maxSurface3D[1])
    ATTRIBUTE(MaxSurface3DDepth, maxSurface3D[2])
  default:
    return std::nullopt;
  }
}

void addVendorProperties(cudaDeviceProp &P) {
  addImageLimits(P);
  P.computePreemptionSupported = P.hostRegisterReadOnlySupported = 1;
  P.clusterLaunch = P.unifiedFunctionPointers = 1;
  P.accessPolicyMaxWindowSize = 134217728;
}

void answerVendorProperties([[maybe_unused]] cudaDeviceProp &P) {
#if GPUPORT_CUDA_13
  int *Next = P.reserved;
#define REMOVED(Field, Which)                                                  \
  *Next++ = answer(#Field, attribute(P, Which).value_or(Attribute{}).Own);
#include "Runtime/Cuda/RemovedProperties.def"
#endif
}

} // namespace gpuport::adapter

// The device describes itself and its kernels as an H100 does.
// RUN: gpuport run %s | diff %S/Inputs/properties.h100 -

#include "Inputs/show.h"

__global__ void plain(int *p) { p[0] = 1; }
__global__ void __launch_bounds__(192) bounded(int *p) { p[0] = 1; }
__global__ void tiled(int *p) {
  __shared__ int tile[3000];
  tile[threadIdx.x] = p[0];
  __syncthreads();
  p[threadIdx.x] = tile[p[1]];
}

static void print(long long value) { printf(" %lld", value); }
template <int N> static void print(const int (&values)[N]) {
  for (int value : values)
    print(value);
}

static void properties() {
  cudaDeviceProp p;
  cudaGetDeviceProperties(&p, 0);
  puts(p.name);
#define P(field) printf(#field), print(p.field), puts("");
  P(major) P(minor) P(warpSize) P(multiProcessorCount) P(totalGlobalMem)
  P(totalConstMem) P(sharedMemPerBlock) P(sharedMemPerBlockOptin)
  P(sharedMemPerMultiprocessor) P(reservedSharedMemPerBlock) P(regsPerBlock)
  P(regsPerMultiprocessor) P(memPitch) P(maxThreadsPerBlock) P(maxThreadsDim)
  P(maxGridSize) P(maxThreadsPerMultiProcessor) P(maxBlocksPerMultiProcessor)
  P(textureAlignment) P(texturePitchAlignment) P(surfaceAlignment)
  P(integrated) P(canMapHostMemory) P(concurrentKernels) P(ECCEnabled)
  P(tccDriver) P(asyncEngineCount) P(unifiedAddressing) P(memoryBusWidth)
  P(l2CacheSize) P(persistingL2CacheMaxSize) P(accessPolicyMaxWindowSize)
  P(streamPrioritiesSupported) P(globalL1CacheSupported)
  P(localL1CacheSupported) P(managedMemory) P(isMultiGpuBoard)
  P(hostNativeAtomicSupported) P(pageableMemoryAccess)
  P(concurrentManagedAccess) P(computePreemptionSupported)
  P(canUseHostPointerForRegisteredMem) P(cooperativeLaunch) P(clusterLaunch)
  P(directManagedMemAccessFromHost) P(hostRegisterSupported)
  P(memoryPoolsSupported) P(maxTexture1D) P(maxTexture1DMipmap) P(maxTexture2D)
  P(maxTexture2DMipmap) P(maxTexture2DLinear) P(maxTexture2DGather)
  P(maxTexture3D) P(maxTexture3DAlt) P(maxTextureCubemap)
  P(maxTexture1DLayered) P(maxTexture2DLayered) P(maxTextureCubemapLayered)
  P(maxSurface1D) P(maxSurface2D) P(maxSurface3D) P(maxSurface1DLayered)
  P(maxSurface2DLayered) P(maxSurfaceCubemap) P(maxSurfaceCubemapLayered)

  // The ranges leave out the place on the bus, and what is not modelled.
  const int ranges[][2] = {{1, 32},   {35, 43},   {69, 72},   {75, 76},
                           {78, 91},  {95, 95},   {97, 97},   {99, 101},
                           {106, 106}, {108, 109}, {111, 111}, {115, 115}};
  for (auto [first, last] : ranges) {
    for (int which = first, value; which <= last; ++which) {
      cudaDeviceGetAttribute(&value, cudaDeviceAttr(which), 0);
      printf("attribute %d: %d\n", which, value);
    }
  }
}

static void settings() {
  for (int which = 0; which < 7; ++which) {
    size_t value = 0;
    cudaError_t result = cudaDeviceGetLimit(&value, cudaLimit(which));
    printf("limit %d: %zu %s\n", which, value, nameOf(result));
  }
  int least, greatest, priority;
  unsigned flags;
  cudaStream_t stream;
  cudaDeviceGetStreamPriorityRange(&least, &greatest);
  cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -100);
  cudaStreamGetPriority(stream, &priority);
  cudaStreamDestroy(stream);
  cudaGetDeviceFlags(&flags);
  printf("priorities %d %d %d, flags %u\n", least, greatest, priority, flags);
  for (size_t width : {0, 1, 512, 513, 100000}) {
    void *memory;
    size_t pitch = 7;
    cudaMallocPitch(&memory, &pitch, width, 3);
    printf("pitch for %zu: %zu\n", width, pitch);
    cudaFree(memory);
  }
}

static void occupancy(const char *name, void (*kernel)(int *)) {
  cudaFuncAttributes a;
  cudaFuncGetAttributes(&a, kernel);
  printf("%s: shared %zu + %d, threads %d, version %d, carveout %d\n", name,
         a.sharedSizeBytes, a.maxDynamicSharedSizeBytes, a.maxThreadsPerBlock,
         a.binaryVersion, a.preferredShmemCarveout);
  for (size_t shared : {0, 1, 7000, 30000, 49152, 100000}) {
    int grid, block;
    cudaOccupancyMaxPotentialBlockSize(&grid, &block, kernel, shared);
    printf("  %zu bytes: best %d x %d;", shared, grid, block);
    for (int threads : {1, 33, 96, 200, 256, 672, 1024, 1025}) {
      int blocks = -1;
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared);
      print(blocks);
    }
    puts("");
  }
}

int main() {
  properties();
  settings();
  occupancy("plain", plain);
  occupancy("bounded", bounded);
  occupancy("tiled", tiled);
  SHOW(cudaFuncSetAttribute(tiled, cudaFuncAttributeMaxDynamicSharedMemorySize, 220449));
  SHOW(cudaFuncSetAttribute(tiled, cudaFuncAttributeMaxDynamicSharedMemorySize, 220448));
  occupancy("opted in", tiled);
}

// Lets one test program be both CUDA and HIP.
#include <cstdio>
#include <cstdlib>

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define API(name) hip##name
#define ALLOCATE_PINNED hipHostMalloc
#define FREE_PINNED hipHostFree
#define SYNC_WARP() __builtin_amdgcn_wave_barrier()
#else
#define API(name) cuda##name
#define ALLOCATE_PINNED cudaMallocHost
#define FREE_PINNED cudaFreeHost
#define SYNC_WARP() __syncwarp()
#endif

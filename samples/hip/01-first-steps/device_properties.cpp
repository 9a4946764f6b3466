// Ask the GPU what it is, and which limits a launch has to respect.
//
// The indented lines describe the hardware, so they differ from GPU to GPU:
// gpuport-verify: ignore-lines ^  [a-z]

#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

#define CHECK(call) check((call), __LINE__)

static void check(hipError_t status, int line) {
  if (status != hipSuccess) {
    fprintf(stderr, "line %d: %s\n", line, hipGetErrorString(status));
    exit(EXIT_FAILURE);
  }
}

int main() {
  int device = 0;
  CHECK(hipGetDevice(&device));
  hipDeviceProp_t gpu;
  CHECK(hipGetDeviceProperties(&gpu, device));

  printf("Device %d\n", device);
  printf("  name                     %s\n", gpu.name);
  printf("  architecture             %d.%d\n", gpu.major, gpu.minor);
  printf("  multiprocessors          %d\n", gpu.multiProcessorCount);
  printf("  lanes in a warp          %d\n", gpu.warpSize);
  printf("  threads in a block       %d\n", gpu.maxThreadsPerBlock);
  printf("  largest block            %d x %d x %d\n", gpu.maxThreadsDim[0],
         gpu.maxThreadsDim[1], gpu.maxThreadsDim[2]);
  printf("  largest grid             %d x %d x %d\n", gpu.maxGridSize[0],
         gpu.maxGridSize[1], gpu.maxGridSize[2]);
  printf("  global memory            %zu MiB\n", gpu.totalGlobalMem >> 20);
  printf("  shared memory in a block %zu KiB\n", gpu.sharedMemPerBlock >> 10);

  // What the rest of the course relies on.
  bool enough =
      gpu.maxThreadsPerBlock >= 1024 && gpu.sharedMemPerBlock >= 32 * 1024;
  puts(enough ? "This GPU can run the course." : "This GPU is too small.");
  return enough ? EXIT_SUCCESS : EXIT_FAILURE;
}

// Every thread runs the same code, and tells itself apart by its indices. The
// order of the lines is up to the GPU.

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

__global__ void introduce() {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  printf("I am thread %u of block %u, and number %d of %u\n", threadIdx.x,
         blockIdx.x, i, gridDim.x * blockDim.x);
}

int main() {
  introduce<<<2, 3>>>();
  CHECK(hipGetLastError());
  puts("launched");
  // What a kernel prints appears when the host waits for it.
  CHECK(hipDeviceSynchronize());
  puts("finished");
  return EXIT_SUCCESS;
}

// The smallest GPU program: launch a kernel that does nothing, and say hello.

#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

// Every runtime call returns a status. Look at each one.
#define CHECK(call) check((call), __LINE__)

static void check(cudaError_t status, int line) {
  if (status != cudaSuccess) {
    fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(status));
    exit(EXIT_FAILURE);
  }
}

// __global__ marks a kernel: the CPU (host) calls it, the GPU (device) runs it.
__global__ void do_nothing() {}

int main() {
  // One block of one thread. The launch returns at once, with no status...
  do_nothing<<<1, 1>>>();
  // ...so ask whether it started, and then wait for it to end.
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  puts("Hello, World!");
  return EXIT_SUCCESS;
}

// The smallest GPU program: launch a kernel that does nothing, and say hello.

#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

// Every runtime call returns a status. Look at each one.
#define CHECK(call) check((call), __LINE__)

static void check(hipError_t status, int line) {
  if (status != hipSuccess) {
    fprintf(stderr, "line %d: %s\n", line, hipGetErrorString(status));
    exit(EXIT_FAILURE);
  }
}

// __global__ marks a kernel: the CPU (host) calls it, the GPU (device) runs it.
__global__ void do_nothing() {}

int main() {
  // One block of one thread. The launch returns at once, with no status...
  do_nothing<<<1, 1>>>();
  // ...so ask whether it started, and then wait for it to end.
  CHECK(hipGetLastError());
  CHECK(hipDeviceSynchronize());
  puts("Hello, World!");
  return EXIT_SUCCESS;
}

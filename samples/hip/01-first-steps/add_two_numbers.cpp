// Add 2 and 7 on the GPU. The host and the device have separate memories, so
// the answer needs room on the device and a copy to bring it back.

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

// Numbers arrive by value. The pointer must point to device memory.
__global__ void add(int a, int b, int *sum) { *sum = a + b; }

int main() {
  int *d_sum = nullptr; // d_ reminds us that only the device may follow it.
  CHECK(hipMalloc(&d_sum, sizeof(int)));

  add<<<1, 1>>>(2, 7, d_sum);
  CHECK(hipGetLastError());

  // The copy waits for the kernel to end.
  int sum = 0;
  CHECK(hipMemcpy(&sum, d_sum, sizeof(int), hipMemcpyDeviceToHost));
  CHECK(hipFree(d_sum));

  printf("2 + 7 = %d\n", sum);
  int wrong = sum != 2 + 7;
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

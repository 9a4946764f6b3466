// Managed memory has one pointer for both sides, and moves when it is touched.
// The copies are gone, and with them the waiting that they did for you.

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

__global__ void scale_and_add(float a, const float *x, float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] += a * x[i];
}

int main() {
  const int n = 10007, threads = 256;
  float *x, *y;
  CHECK(hipMallocManaged(&x, n * sizeof(float)));
  CHECK(hipMallocManaged(&y, n * sizeof(float)));
  for (int i = 0; i < n; ++i) {
    x[i] = i;
    y[i] = i % 10;
  }

  scale_and_add<<<(n + threads - 1) / threads, threads>>>(3.0f, x, y, n);
  CHECK(hipGetLastError());
  CHECK(hipDeviceSynchronize()); // Without this, the loop below races it.

  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += y[i] != 3 * i + i % 10;
  printf("%d elements, the last is %.0f\n", n, y[n - 1]);
  CHECK(hipFree(x));
  CHECK(hipFree(y));
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

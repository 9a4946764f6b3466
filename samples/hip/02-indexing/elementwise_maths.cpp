// Maths functions work in kernels too. The GPU's library and the CPU's round
// differently, so results are compared within a tolerance and never with ==.

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>
#include <vector>

#define CHECK(call) check((call), __LINE__)

static void check(hipError_t status, int line) {
  if (status != hipSuccess) {
    fprintf(stderr, "line %d: %s\n", line, hipGetErrorString(status));
    exit(EXIT_FAILURE);
  }
}

// Compiled twice: for the kernel, and for the check. The f endings keep it all
// in single precision.
__host__ __device__ float damped_wave(float x) {
  return expf(-0.1f * x) * sinf(x) + sqrtf(1.0f + x);
}

__global__ void tabulate(float *y, float step, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] = damped_wave(i * step);
}

int main() {
  const int n = 4099, threads = 256;
  const float step = 0.01f;
  std::vector<float> y(n);
  float *d_y;
  CHECK(hipMalloc(&d_y, n * sizeof(float)));

  tabulate<<<(n + threads - 1) / threads, threads>>>(d_y, step, n);
  CHECK(hipGetLastError());

  CHECK(hipMemcpy(y.data(), d_y, n * sizeof(float), hipMemcpyDeviceToHost));
  CHECK(hipFree(d_y));

  int wrong = 0;
  for (int i = 0; i < n; ++i) {
    float expected = damped_wave(i * step);
    // Written so that a NaN counts as wrong.
    wrong += !(fabsf(y[i] - expected) <= 1e-5f * fabsf(expected));
  }
  printf("f(1) = %.4f, f(40) = %.4f\n", y[100], y[4000]);
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

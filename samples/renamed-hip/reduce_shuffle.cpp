// A wrong port of cuda/05-warps/reduce_shuffle.cu, for gpuport verify to catch.
// The names are HIP's and the mask is widened until it compiles, but the loop
// still sums 32 lanes, and a warp may now have 64.

#define HIP_ENABLE_WARP_SYNC_BUILTINS
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>
#include <numeric>
#include <vector>

#define CHECK(call) check((call), __LINE__)

static void check(hipError_t status, int line) {
  if (status != hipSuccess) {
    fprintf(stderr, "line %d: %s\n", line, hipGetErrorString(status));
    exit(EXIT_FAILURE);
  }
}

__global__ void sum_all(const int *values, int *total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = i < n ? values[i] : 0;
  for (int offset = 16; offset > 0; offset /= 2)
    sum += __shfl_down_sync(~0ull, sum, offset);
  // The first lane of each warp now has the warp's sum.
  if (threadIdx.x % warpSize == 0)
    atomicAdd(total, sum);
}

int main() {
  const int n = 20011, threads = 256;
  std::vector<int> values(n);
  for (int i = 0; i < n; ++i)
    values[i] = i % 101 - 40;

  int *d_values, *d_total;
  CHECK(hipMalloc(&d_values, n * sizeof(int)));
  CHECK(hipMalloc(&d_total, sizeof(int)));
  CHECK(hipMemcpy(d_values, values.data(), n * sizeof(int),
                   hipMemcpyHostToDevice));
  CHECK(hipMemset(d_total, 0, sizeof(int)));

  sum_all<<<(n + threads - 1) / threads, threads>>>(d_values, d_total, n);
  CHECK(hipGetLastError());

  int total = 0;
  CHECK(hipMemcpy(&total, d_total, sizeof(int), hipMemcpyDeviceToHost));
  CHECK(hipFree(d_values));
  CHECK(hipFree(d_total));

  printf("the sum of %d values is %d\n", n, total);
  int wrong = total != std::accumulate(values.begin(), values.end(), 0);
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

// A reduction written for HIP from the start. It uses the whole wavefront,
// whether that has 64 lanes or 32, where the port of reduce_shuffle.cu keeps to
// groups of 32.
//
// It also shows two spellings that older HIP code uses: hipLaunchKernelGGL for
// <<<...>>>, and hipThreadIdx_x and its kin for threadIdx.x.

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
  int i = hipBlockIdx_x * hipBlockDim_x + hipThreadIdx_x;
  int sum = i < n ? values[i] : 0;
  // Six steps on 64 lanes, five on 32. AMD's lanes need no mask to meet.
  for (int offset = warpSize / 2; offset > 0; offset /= 2)
    sum += __shfl_down(sum, offset);
  if (hipThreadIdx_x % warpSize == 0)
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

  // Kernel, grid, block, bytes of shared memory, stream, and then the
  // arguments.
  hipLaunchKernelGGL(sum_all, dim3((n + threads - 1) / threads), dim3(threads),
                     0, 0, d_values, d_total, n);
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

// Sum an array. Each block folds its part in half, again and again, in shared
// memory, and the host adds up what the blocks found.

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

constexpr int THREADS = 256; // A power of two, so that it halves evenly.

__global__ void sum_blocks(const int *values, int *block_sums, int n) {
  __shared__ int partial[THREADS];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  partial[t] = i < n ? values[i] : 0;
  __syncthreads();

  // The busy threads stay side by side, so whole warps fall idle together.
  for (int half = THREADS / 2; half > 0; half /= 2) {
    if (t < half)
      partial[t] += partial[t + half];
    __syncthreads(); // Outside the if: every thread has to arrive.
  }
  if (t == 0)
    block_sums[blockIdx.x] = partial[0];
}

int main() {
  const int n = 20011;
  const int blocks = (n + THREADS - 1) / THREADS;
  std::vector<int> values(n), block_sums(blocks);
  for (int i = 0; i < n; ++i)
    values[i] = i % 101 - 40;

  int *d_values, *d_block_sums;
  CHECK(hipMalloc(&d_values, n * sizeof(int)));
  CHECK(hipMalloc(&d_block_sums, blocks * sizeof(int)));
  CHECK(hipMemcpy(d_values, values.data(), n * sizeof(int),
                   hipMemcpyHostToDevice));

  sum_blocks<<<blocks, THREADS>>>(d_values, d_block_sums, n);
  CHECK(hipGetLastError());

  CHECK(hipMemcpy(block_sums.data(), d_block_sums, blocks * sizeof(int),
                   hipMemcpyDeviceToHost));
  CHECK(hipFree(d_values));
  CHECK(hipFree(d_block_sums));

  int sum = std::accumulate(block_sums.begin(), block_sums.end(), 0);
  printf("the sum of %d values is %d\n", n, sum);
  int wrong = sum != std::accumulate(values.begin(), values.end(), 0);
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

// The lanes of a warp can read each other's registers, so a warp sums its
// values in five steps, with no shared memory and no barrier.
//
// This code takes a warp to be 32 lanes, which is meant to be flagged. See how
// its port keeps that true on a GPU with 64.

#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <numeric>
#include <vector>

#define CHECK(call) check((call), __LINE__)

static void check(cudaError_t status, int line) {
  if (status != cudaSuccess) {
    fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(status));
    exit(EXIT_FAILURE);
  }
}

__global__ void sum_all(const int *values, int *total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // Lanes past the end stay, with a zero: the mask below names all 32.
  int sum = i < n ? values[i] : 0;
  for (int offset = 16; offset > 0; offset /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, offset);
  // The first lane of each warp now has the warp's sum.
  if (threadIdx.x % 32 == 0)
    atomicAdd(total, sum);
}

int main() {
  const int n = 20011, threads = 256;
  std::vector<int> values(n);
  for (int i = 0; i < n; ++i)
    values[i] = i % 101 - 40;

  int *d_values, *d_total;
  CHECK(cudaMalloc(&d_values, n * sizeof(int)));
  CHECK(cudaMalloc(&d_total, sizeof(int)));
  CHECK(cudaMemcpy(d_values, values.data(), n * sizeof(int),
                   cudaMemcpyHostToDevice));
  CHECK(cudaMemset(d_total, 0, sizeof(int)));

  sum_all<<<(n + threads - 1) / threads, threads>>>(d_values, d_total, n);
  CHECK(cudaGetLastError());

  int total = 0;
  CHECK(cudaMemcpy(&total, d_total, sizeof(int), cudaMemcpyDeviceToHost));
  CHECK(cudaFree(d_values));
  CHECK(cudaFree(d_total));

  printf("the sum of %d values is %d\n", n, total);
  int wrong = total != std::accumulate(values.begin(), values.end(), 0);
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

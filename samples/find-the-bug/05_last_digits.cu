// Count how often each last digit occurs.

#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <vector>

#define CHECK(call) check((call), __LINE__)

static void check(cudaError_t status, int line) {
  if (status != cudaSuccess) {
    fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(status));
    exit(EXIT_FAILURE);
  }
}

__global__ void count(int *bins, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    bins[i % 10] += 1;
}

int main() {
  const int n = 5000;
  int *d_bins;
  CHECK(cudaMalloc(&d_bins, 10 * sizeof(int)));
  CHECK(cudaMemset(d_bins, 0, 10 * sizeof(int)));
  count<<<(n + 255) / 256, 256>>>(d_bins, n);
  CHECK(cudaGetLastError());

  std::vector<int> out(10);
  CHECK(
      cudaMemcpy(out.data(), d_bins, 10 * sizeof(int), cudaMemcpyDeviceToHost));
  CHECK(cudaFree(d_bins));
  int wrong = 0;
  for (int i = 0; i < 10; ++i)
    wrong += out[i] != n / 10;
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

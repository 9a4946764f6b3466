// Fill an array with squares.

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

__global__ void squares(int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = i * i;
}

int main() {
  const int n = 1000;
  int *d_out;
  CHECK(cudaMalloc(&d_out, n * sizeof(int)));
  squares<<<(n + 255) / 256, 256>>>(d_out, n);
  CHECK(cudaGetLastError());

  std::vector<int> out(n);
  CHECK(cudaMemcpy(out.data(), d_out, n * sizeof(int), cudaMemcpyDeviceToHost));
  CHECK(cudaFree(d_out));
  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += out[i] != i * i;
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

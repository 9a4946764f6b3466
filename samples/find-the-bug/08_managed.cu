// Fill managed memory on the GPU, and read it on the CPU.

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

__global__ void fill(int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = n - i;
}

int main() {
  const int n = 777;
  int *out;
  CHECK(cudaMallocManaged(&out, n * sizeof(int)));
  fill<<<(n + 127) / 128, 128>>>(out, n);
  CHECK(cudaGetLastError());

  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += out[i] != n - i;
  CHECK(cudaFree(out));
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

// Upload in one stream, and compute in another.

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

__global__ void negate(int *values, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    values[i] = -values[i];
}

int main() {
  const int n = 2000;
  int *in;
  CHECK(cudaMallocHost(&in, n * sizeof(int)));
  for (int i = 0; i < n; ++i)
    in[i] = i;
  int *d_out;
  CHECK(cudaMalloc(&d_out, n * sizeof(int)));
  cudaStream_t copying, computing;
  CHECK(cudaStreamCreate(&copying));
  CHECK(cudaStreamCreate(&computing));

  CHECK(cudaMemcpyAsync(d_out, in, n * sizeof(int), cudaMemcpyHostToDevice,
                        copying));
  negate<<<(n + 255) / 256, 256, 0, computing>>>(d_out, n);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaStreamDestroy(copying));
  CHECK(cudaStreamDestroy(computing));
  CHECK(cudaFreeHost(in));

  std::vector<int> out(n);
  CHECK(cudaMemcpy(out.data(), d_out, n * sizeof(int), cudaMemcpyDeviceToHost));
  CHECK(cudaFree(d_out));
  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += out[i] != -i;
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

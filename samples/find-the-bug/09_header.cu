// Fill an array four floats at a time, leaving room for a header before it.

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

__global__ void fill(float4 *out, int fours) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < fours)
    out[i] = make_float4(7, 7, 7, 7);
}

int main() {
  const int n = 400, header = 1;
  float *d_all;
  CHECK(cudaMalloc(&d_all, (header + n) * sizeof(float)));
  fill<<<1, 128>>>(reinterpret_cast<float4 *>(d_all + header), n / 4);
  CHECK(cudaGetLastError());

  std::vector<float> out(n);
  CHECK(cudaMemcpy(out.data(), d_all + header, n * sizeof(float),
                   cudaMemcpyDeviceToHost));
  CHECK(cudaFree(d_all));
  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += out[i] != 7;
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

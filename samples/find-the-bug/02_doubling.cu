// Double every element.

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

__global__ void twice(const int *in, int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 2 * in[i];
}

int main() {
  const int n = 300;
  std::vector<int> in(n, 21);
  int *d_out;
  CHECK(cudaMalloc(&d_out, n * sizeof(int)));
  twice<<<(n + 127) / 128, 128>>>(in.data(), d_out, n);
  CHECK(cudaGetLastError());

  std::vector<int> out(n);
  CHECK(cudaMemcpy(out.data(), d_out, n * sizeof(int), cudaMemcpyDeviceToHost));
  CHECK(cudaFree(d_out));
  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += out[i] != 42;
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

// Count down, by reversing an array in shared memory.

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

constexpr int N = 192;

__global__ void reverse(int *out) {
  __shared__ int values[N];
  values[threadIdx.x] = threadIdx.x;
  out[threadIdx.x] = values[N - 1 - threadIdx.x];
}

int main() {
  int *d_out;
  CHECK(cudaMalloc(&d_out, N * sizeof(int)));
  reverse<<<1, N>>>(d_out);
  CHECK(cudaGetLastError());

  std::vector<int> out(N);
  CHECK(cudaMemcpy(out.data(), d_out, N * sizeof(int), cudaMemcpyDeviceToHost));
  CHECK(cudaFree(d_out));
  int wrong = 0;
  for (int i = 0; i < N; ++i)
    wrong += out[i] != N - 1 - i;
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

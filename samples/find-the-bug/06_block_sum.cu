// Sum a block's thread numbers, and tell every thread.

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

constexpr int N = 128;

__global__ void sum(int *out) {
  __shared__ int partial[N];
  int t = threadIdx.x;
  partial[t] = t;
  __syncthreads();
  for (int half = N / 2; half > 0; half /= 2) {
    if (t < half) {
      partial[t] += partial[t + half];
      __syncthreads();
    }
  }
  __syncthreads();
  out[t] = partial[0];
}

int main() {
  int *d_out;
  CHECK(cudaMalloc(&d_out, N * sizeof(int)));
  sum<<<1, N>>>(d_out);
  CHECK(cudaGetLastError());

  std::vector<int> out(N);
  CHECK(cudaMemcpy(out.data(), d_out, N * sizeof(int), cudaMemcpyDeviceToHost));
  CHECK(cudaFree(d_out));
  int wrong = 0;
  for (int i = 0; i < N; ++i)
    wrong += out[i] != N * (N - 1) / 2;
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

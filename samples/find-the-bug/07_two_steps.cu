// Fill a table, and then add one to each entry.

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

__global__ void fill(int *table, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    table[i] = 3 * i;
}

__global__ void add_one(const int *table, int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = table[i] + 1;
}

int main() {
  const int n = 500;
  int *d_table;
  CHECK(cudaMalloc(&d_table, n * sizeof(int)));
  int *d_out;
  CHECK(cudaMalloc(&d_out, n * sizeof(int)));
  fill<<<(n + 127) / 128, 128>>>(d_table, n);
  CHECK(cudaGetLastError());
  CHECK(cudaFree(d_table));
  add_one<<<(n + 127) / 128, 128>>>(d_table, d_out, n);
  CHECK(cudaGetLastError());

  std::vector<int> out(n);
  CHECK(cudaMemcpy(out.data(), d_out, n * sizeof(int), cudaMemcpyDeviceToHost));
  CHECK(cudaFree(d_out));
  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += out[i] != 3 * i + 1;
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

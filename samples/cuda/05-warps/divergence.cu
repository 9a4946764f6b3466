// The lanes of a warp run one instruction at a time, together. When they
// disagree at a branch, the warp runs both sides, each with some lanes idle.
//
// The first kernel is meant to be flagged. The second is its cure, and is
// flagged for the price that it pays: its lanes write every other element.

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

__host__ __device__ unsigned stir(unsigned x) {
  for (int round = 0; round < 8; ++round)
    x = x * 1664525u + 1013904223u;
  return x;
}

__host__ __device__ unsigned shake(unsigned x) {
  for (int round = 0; round < 8; ++round)
    x ^= (x << 7) + (x >> 3);
  return x;
}

// Even elements are stirred and odd ones shaken, so every warp does both.
__global__ void by_lane(unsigned *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  if (i % 2 == 0)
    out[i] = stir(i);
  else
    out[i] = shake(i);
}

// The same work, dealt out so that a whole block takes the same side.
__global__ void by_block(unsigned *out, int n) {
  int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + blockIdx.y;
  if (i >= n)
    return;
  if (blockIdx.y == 0)
    out[i] = stir(i);
  else
    out[i] = shake(i);
}

static int count_wrong(const unsigned *d_out, int n) {
  std::vector<unsigned> out(n);
  CHECK(cudaMemcpy(out.data(), d_out, n * sizeof(unsigned),
                   cudaMemcpyDeviceToHost));
  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += out[i] != (i % 2 == 0 ? stir(i) : shake(i));
  return wrong;
}

int main() {
  const int n = 5003, threads = 128;
  unsigned *d_out;
  CHECK(cudaMalloc(&d_out, n * sizeof(unsigned)));

  by_lane<<<(n + threads - 1) / threads, threads>>>(d_out, n);
  CHECK(cudaGetLastError());
  int wrong = count_wrong(d_out, n);

  CHECK(cudaMemset(d_out, 0, n * sizeof(unsigned)));
  const int pairs = (n + 1) / 2;
  by_block<<<dim3((pairs + threads - 1) / threads, 2), threads>>>(d_out, n);
  CHECK(cudaGetLastError());
  wrong += count_wrong(d_out, n);

  CHECK(cudaFree(d_out));
  printf("%d elements, by lane and by block\n", n);
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

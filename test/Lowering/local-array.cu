// A thread's accesses to its own array stay in order when the threads of a block become a loop.
// RUN: gpuport run %s > %t
// RUN: gpuport run %s --no-check | diff %t -
// RUN: FileCheck %s < %t
// CHECK: 0 wrong

#include <cstdio>

__host__ __device__ unsigned shuffled(unsigned i, unsigned n) {
  unsigned own[4] = {1, i, 3, 4};
  own[own[n % 4] % 4] = i;
  own[1] += own[i % 4] + 5;
  return own[0] + 3 * own[1] + 7 * own[2] + 11 * own[3];
}

__global__ void fill(unsigned *out, unsigned n) { out[threadIdx.x] = shuffled(threadIdx.x, n); }

int main() {
  unsigned *out, wrong = 0;
  cudaMallocManaged(&out, 1024);
  for (unsigned n = 0; n < 4; ++n) {
    fill<<<1, 256>>>(out, n);
    cudaDeviceSynchronize();
    for (unsigned i = 0; i < 256; ++i)
      wrong += out[i] != shuffled(i, n);
  }
  printf("%u wrong\n", wrong);
  cudaFree(out);
}

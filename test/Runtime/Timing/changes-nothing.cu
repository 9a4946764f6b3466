// The model walks through a kernel before it runs. That changes no result and
// no finding, and ends even where the kernel waits for other blocks.
// RUN: exits 1 gpuport run %s > %t.plain 2>&1
// RUN: exits 1 gpuport run %s -DTIMED 2>&1 | grep -v 'times are predicted' | diff - %t.plain
// RUN: FileCheck %s < %t.plain
// CHECK-NOT: predicted
// CHECK: 256 8 55
// CHECK: [out-of-bounds]
// CHECK-NOT: predicted

#include <cstdio>

__global__ void draw(int *next, int *drawn) { drawn[atomicAdd(next, 1)] = 1; }

__global__ void takeTurns(volatile int *turn) {
  while (*turn != blockIdx.x) {
  }
  *turn = blockIdx.x + 1;
}

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

__global__ void recurse(int *out, int n) { *out = fibonacci(n); }

__global__ void stray(int *data) { data[data[0] * 1000] = 1; }

int main() {
  int *data, results[3];
  cudaMalloc(&data, 259 * sizeof(int));
  cudaMemset(data, 0, 259 * sizeof(int));
  draw<<<4, 64>>>(data, data + 3);
  takeTurns<<<8, 1>>>(data + 1);
  recurse<<<1, 1>>>(data + 2, 10);
  cudaMemcpy(results, data, sizeof results, cudaMemcpyDeviceToHost);
  printf("%d %d %d\n", results[0], results[1], results[2]);
  fflush(stdout);
#ifdef TIMED
  volatile clock_t now = clock();
#endif
  stray<<<1, 1>>>(data);
  cudaFree(data);
}

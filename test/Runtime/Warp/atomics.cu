// Atomics that the warp engine holds back change no result and hide no fault.
// RUN: same-on-fibers %t %s --profile
// RUN: FileCheck %s --implicit-check-not=error: < %t.fast.err
// RUN: FileCheck %s --check-prefix=OUT < %t.fast.out

#include <cstdio>

__device__ int limits[3] = {1000}, sum;

// With a stale step of zero, the loop would never end.
__global__ void countSteps(int *out) {
  int limit = limits[0], count = 0;
  atomicMax(&limits[1], (int)threadIdx.x + 1);
  __syncthreads();
  for (int at = 0, step = limits[1]; at < limit; at += step)
    count = count * 2 + 1;
  out[threadIdx.x] = count;
}

__global__ void clearTooLate() {
  __shared__ int count;
  if (threadIdx.x == 1)
    atomicExch(&count, 0);
  // CHECK: atomics.cu:[[#@LINE+1]]:{{.*}} error: {{.*}} [uninitialized-read]
  atomicAdd(&count, 1);
  __syncthreads();
  if (threadIdx.x == 0)
    sum = count;
}

int main() {
  int *out, first;
  cudaMalloc(&out, 256);
  countSteps<<<1, 64>>>(out);
  clearTooLate<<<1, 64>>>();
  cudaMemcpy(&first, out, 4, cudaMemcpyDeviceToHost);
  // OUT: 65535
  printf("%d\n", first);
  cudaFree(out);
}

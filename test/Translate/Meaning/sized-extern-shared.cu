// nvcc takes an extern __shared__ variable that has a size for a static one.
// RUN: same-when-ported %s %t
// RUN: FileCheck %s < %t/h100.out
// CHECK: 63 126 7

#include <stdio.h>

#define TILE(name) __shared__ extern int name[64]

__global__ void reverse() {
  extern __shared__ int once[64];
  TILE(twice);
  extern __shared__ int dynamic[];
  once[threadIdx.x] = threadIdx.x;
  twice[threadIdx.x] = 2 * threadIdx.x;
  dynamic[threadIdx.x] = 7;
  __syncthreads();
  if (threadIdx.x == 0)
    printf("%d %d %d\n", once[63], twice[63], dynamic[63]);
}

int main() {
  reverse<<<1, 64, 64 * sizeof(int)>>>();
  return cudaDeviceSynchronize();
}

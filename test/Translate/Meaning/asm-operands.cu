// nvcc takes the operands of an asm without commas between them.
// RUN: gpuport translate %s -o %t.hip
// RUN: gpuport run %t.hip | FileCheck %s
// RUN: gpuport run %s | FileCheck %s

#include <cstdio>

__global__ void subtract(int a, int b) {
  int difference;
  asm("sub.s32 %0, %1, %2;" : "=r"(difference) : "r"((a)) "r"(b));
  // CHECK: difference 5
  printf("difference %d\n", difference);
}

int main() {
  subtract<<<1, 1>>>(7, 2);
  cudaDeviceSynchronize();
}

// With a default stream for each thread, copies to and from a symbol take the symbol itself.
// RUN: rm -rf %t && gpuport %s --default-stream=per-thread -quiet-warnings -o %t/port.cpp
// RUN: gpuport run %t/port.cpp --default-stream=per-thread --target=mi300x | FileCheck %s
// CHECK: 8 8 3
#include <cstdio>

__device__ int Scalar, Array[2], *Pointer;
__global__ void step() { *Pointer = ++Scalar; }

int main() {
  int value = 7, three = 3, *memory;
  cudaMallocManaged(&memory, sizeof(int));
  cudaMemcpyToSymbol(Scalar, &value, sizeof value);
  cudaMemcpyToSymbolAsync(Pointer, &memory, sizeof memory);
  cudaMemcpyToSymbol(Array, &three, sizeof three, sizeof(int));
  step<<<1, 1>>>();
  cudaMemcpyFromSymbol(&value, Scalar, sizeof value);
  three = 0;
  cudaMemcpyFromSymbolAsync(&three, Array, sizeof three, sizeof(int));
  cudaDeviceSynchronize();
  printf("%d %d %d\n", value, *memory, three);
  cudaFree(memory);
}

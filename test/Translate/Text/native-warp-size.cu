// Under --warp=native, warpSize is an int wherever it goes, though ROCm 7 declares an object.
// RUN: gpuport %s --warp=native -quiet-warnings -o %t.cpp
// RUN: compile-for-amd %t.cpp
// RUN: gpuport run %t.cpp --target=mi300x | FileCheck %s -DWIDTH=64 -DHALF=32
// RUN: gpuport run %t.cpp --target=rx7900 | FileCheck %s -DWIDTH=32 -DHALF=16
// RUN: grep -q 'lane = threadIdx.x % warpSize;' %t.cpp
#include <cstdio>
#define LANES warpSize

template <typename T> __device__ T halved(T value) { return value /= 2; }

__global__ void show(int n) {
  int lane = threadIdx.x % warpSize;
  auto step = warpSize;
  decltype(warpSize) same = step;
  step /= 2;
  dim3 block(::warpSize);
  // CHECK: [[WIDTH]] [[HALF]] [[WIDTH]] [[HALF]] [[WIDTH]] [[WIDTH]] 4
  printf("%d %d %d %d %d %d %d\n", warpSize, step, min(n, warpSize), halved(LANES), same + lane,
         block.x, (int)sizeof(warpSize));
}

int main() {
  show<<<1, 1>>>(100);
  return cudaDeviceSynchronize();
}

// Structured bindings of vectors, by value and by reference.
// RUN: rm -rf %t && gpuport %s -quiet-warnings -o %t/port.cpp
// RUN: gpuport run %t/port.cpp | grep -x '3 7 12 2.5'
#include <cstdio>

__device__ int2 divide(int a, int b) { return make_int2(a / b, a % b); }

__global__ void show() {
  auto [tens, ones] = divide(37, 10);
  float3 point = make_float3(1, 2.5f, 3);
  auto &[x, y, z] = point;
  x = 12;
  const auto [a, b, c] = point;
  printf("%d %d %g %g\n", tens, ones, a, b);
}

int main() {
  show<<<1, 1>>>();
  cudaDeviceSynchronize();
}

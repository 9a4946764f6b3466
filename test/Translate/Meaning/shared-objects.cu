// A single __shared__ object whose constructor nvcc drops.
// RUN: same-when-ported %s %t
// RUN: FileCheck %s --input-file=%t/h100.out
// CHECK: 64 63 7 9 5

#include <cstdio>

struct Sum {
  int total;
  __device__ Sum() : total(0) {}
};
struct Defaults { int value = 3; };
template <class A, class B> struct Pair {
  A first;
  B second;
  __device__ Pair(A a = 1, B b = 2) : first(a), second(b) {}
};
using Size = ::dim3;
struct Plain { int value; };

__global__ void kernel() {
  __shared__ Size size;
  __shared__ Sum sum;
  static __shared__ Defaults other;
  __shared__ Pair<int, float> pair;
  if (threadIdx.x > 0) goto wait;
  __shared__ Plain plain;
  size = blockDim, sum.total = 0, other.value = 7, pair.second = 9, plain.value = 5;
wait:
  __syncthreads();
  [&] { atomicMax(&sum.total, int(threadIdx.x)); }();
  __syncthreads();
  if (threadIdx.x == 1) printf("%u %d %d %g %d\n", size.x, sum.total, other.value, pair.second, plain.value);
}

int main() {
  kernel<<<1, 64>>>();
  cudaDeviceSynchronize();
}

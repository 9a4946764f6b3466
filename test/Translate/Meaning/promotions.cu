// Arguments that CUDA's overloads widen and HIP's would not.
// The expected output was recorded on an H100, with nvcc 13.0.
// RUN: same-when-ported %s %t
// RUN: diff %t/h100.out %S/Inputs/promotions.h100.txt

#include <cstdio>

#define CUBE(x) pow(x, 3)

template <class T> __device__ double power(T x, int n) { return pow(x, n); }
template <class T> __device__ double doubled(T x) {
  auto other = __shfl_xor_sync(~0u, x, 1);
  other += other;
  return other;
}

__global__ void kernel(int one) {
  unsigned char c = 200 * one;
  auto other = __shfl_down_sync(~0u, c, 1);
  other += c;
  double small = doubled(c), real = doubled(0.25f * one);
  if (threadIdx.x == 0)
    printf("%d %g %g\n%.4g %.4g %.4g\n", other, small, real, power(1e20f * one, 2), power(1e20 * one, 2),
           CUBE(1e20f * one));
}

int main(int argc, char **) {
  kernel<<<1, 32>>>(argc);
  cudaDeviceSynchronize();
}

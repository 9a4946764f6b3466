// Names and calls that HIP's headers would resolve otherwise.
// The expected output was recorded on an H100, with nvcc 13.0.
// RUN: same-when-ported %s %t
// RUN: diff %t/h100.out %S/Inputs/overloads.h100.txt

#include <cooperative_groups.h>
#include <cstdio>
#include <cuComplex.h>
#include <cuda_bf16.h>

const int sample = 4;
__device__ int count;
template <class T> __device__ T brighter(T a, T b) { return T(max(a, b) * 3 / 4); }
template <class T> __device__ T turn(T x) {
  T sine, cosine;
  sincos(x, &sine, &cosine);
  return sine + cosine;
}

__global__ void reverse(int one) {
  short s = 7 * one;
  unsigned char c = 200 * one, table[sample] = {4, 5, 6, 7};
  auto larger = max(c, c);
  larger += c;
  printf("%g %d %d %d %d\n", double(max(s, 0) / 2), min(c, 255), larger, table[min(c, sample - 1)], brighter(c, c));
  auto pick = [](auto a, auto b) { return max(a, b); };
  printf("%g\n", pick(1.f, 2.0) + pick(7 * one, 2) / 2);

  float sine, cosine;
  sincos(0.5f * one, &sine, &cosine);
  printf("%.4f %.4f %.4f\n", sine + cosine, turn(0.5f), turn(0.5));
  cuComplex large = make_cuComplex(3e20f * one, 4e20f), tiny = make_cuComplex(3e-25f * one, 4e-25f);
  printf("%.4g %.4g %.4g %g\n", cuCabsf(large), cuCabsf(tiny), cuCdivf(large, large).x, cuCabs(make_cuDoubleComplex(0, 0)));
  printf("%g\n", double(cooperative_groups::this_grid().size() * 4000000000u * 2));

  __device__ __shared__ int cell;
#pragma unroll
  if (one) cell = ++count;
  printf("%d %g\n", cell, __half2float(__float2half(1.5f)));
}

using namespace std;

int main(int argc, char **) {
  int grid, block;
  float sine, cosine;
  sincos(0.5f, &sine, &cosine);
  printf("%d %d %.4f\n", sample, cudaOccupancyMaxPotentialBlockSize(&grid, &block, reverse), sine);
  reverse<<<1, 1>>>(argc);
  cudaDeviceSynchronize();
}

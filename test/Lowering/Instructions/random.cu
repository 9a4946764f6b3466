// cuRAND's generators give in a kernel what their headers give on the host.
//
// RUN: gpuport run --werror %s | FileCheck %s
// CHECK-COUNT-3: {{^}}same

#define QUALIFIERS static __forceinline__ __host__ __device__
#include <cmath>
#include <cstdio>
#include <curand_kernel.h>

struct Draw {
  unsigned Bits;
  float Uniform, Normal;
};

template <typename State> __host__ __device__ Draw draw(int Sequence) {
  State Own;
  curand_init(1234, Sequence, 6, &Own);
  return {curand(&Own), curand_uniform(&Own), curand_normal(&Own)};
}

__managed__ Draw Drawn[4];

template <typename State> __global__ void drawAll() {
  Drawn[threadIdx.x] = draw<State>(threadIdx.x);
}

template <typename State> void compare() {
  drawAll<State><<<1, 4>>>();
  cudaDeviceSynchronize();
  Draw Wanted = draw<State>(3), Actual = Drawn[3];
  bool Same = Actual.Bits == Wanted.Bits &&
              std::abs(Actual.Uniform - Wanted.Uniform) < 1e-7 &&
              std::abs(Actual.Normal - Wanted.Normal) < 1e-5;
  puts(Same ? "same" : "different");
}

int main() {
  compare<curandStateXORWOW>();
  compare<curandStatePhilox4_32_10>();
  compare<curandStateMRG32k3a>();
}

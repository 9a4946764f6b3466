// Every generator that device code seeds gives other numbers. Equal seeds still
// give equal ones, and the program's own function of that name is left alone.
//
// RUN: %{as-hip}
// RUN: rm -rf %t && build-variants %t/cuda h100 %s %{portable}
// RUN: build-variants %t/hip mi300x %t.hip %{portable}
// RUN: (%t/cuda/plain; %t/cuda/reseeded) | FileCheck %s
// RUN: (%t/hip/plain; %t/hip/reseeded) | FileCheck %s
// CHECK: own 5
// CHECK-NEXT: [[A:[0-9]+]] [[A]]
// CHECK-NEXT: [[B:[0-9]+]] [[B]]
// CHECK-NEXT: [[C:[0-9]+]] [[C]]
// CHECK-NEXT: own 5
// CHECK-NOT: [[A]]
// CHECK-NOT: [[B]]
// CHECK-NOT: [[C]]
// RUN: %t/hip/reseeded | awk 'NR > 1 && $1 == $2' | count 3

#include "portable.h"
#include <cstring>
#ifdef __HIP__
#include <hiprand/hiprand_kernel.h>
#define RAND(NAME) hiprand##NAME
#else
#include <curand_kernel.h>
#define RAND(NAME) curand##NAME
#endif

namespace own {
__device__ int curand_init(unsigned long long seed) { return seed; }
}

template <class State> __device__ void draw() {
  State first, second;
  RAND(_init)(5, 0, 0, &first);
  RAND(_init)(5, 0, 0, &second);
  printf("%u %u\n", RAND()(&first), RAND()(&second));
}

__global__ void all() {
  printf("own %d\n", own::curand_init(5));
  draw<RAND(StateXORWOW_t)>();
  draw<RAND(StateMRG32k3a_t)>();
  draw<RAND(StatePhilox4_32_10_t)>();
}

int main() {
  all<<<1, 1>>>();
  API(DeviceSynchronize)();
}

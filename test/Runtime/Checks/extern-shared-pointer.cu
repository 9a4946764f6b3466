// nvcc takes an extern __shared__ variable that has a size for a static one. So
// a pointer that is declared in place of an array points nowhere.
//
// RUN: exits 1 gpuport run %s %{portable} 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: exits 1 gpuport run %s %{portable} --profile 2>&1 | FileCheck %s --implicit-check-not=error:
//
// hipcc refuses such a declaration.
// RUN: %{as-hip}
// RUN: exits 1 gpuport run %t.hip %{portable} 2>&1 | FileCheck %s --check-prefix=HIP
// HIP: error: __shared__ variable 'staged' cannot be 'extern'

#include "portable.h"

// CHECK: 321
__global__ void apart(int *out) {
  extern __shared__ int sized[4];
  extern __shared__ int *set;
  extern __shared__ int dynamic[];
  set = dynamic + 1;
  sized[0] = 1;
  dynamic[0] = 20;
  *set = 300;
  *out = sized[0] + dynamic[0] + dynamic[1];
}

__global__ void flip(int *out) {
  extern __shared__ int *staged;
  staged[threadIdx.x] = threadIdx.x;
  // CHECK: extern-shared-pointer.cu:[[@LINE-1]]:{{.*}} error: thread (0,0,0) of block (0,0,0) reads staged, a __shared__ pointer that nothing has set{{.*}} [uninitialized-read]
  // CHECK: help: {{.*}}'extern __shared__ T staged[]'
}

int main() {
  int *out;
  API(MallocManaged)(&out, sizeof(int));
  apart<<<1, 1, 8>>>(out);
  API(DeviceSynchronize)();
  printf("%d\n", *out);
  flip<<<1, 64, 256>>>(out);
  API(Free)(out);
}

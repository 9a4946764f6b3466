// Plain accesses beside atomics. A compare-and-swap that fails only reads, and a plain read previews an atomic only
// if a stale value does no harm.
//
// RUN: %{as-hip}
// RUN: gpuport cc %s %{portable} -o %t.cuda && gpuport cc %t.hip %{portable} -o %t.amd
// RUN: for order in 0 1 2; do for program in %t.cuda %t.amd; do \
// RUN:   { GPUPORT_ORDER=$order $program 2>&1 || true; } | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning: || exit; \
// RUN: done; done

#include "portable.h"
#include <initializer_list>

#define I (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void swapsFail(int *v, int *out) {
  out[I] = v[(I + 1) % 256];
  atomicCAS(&v[I], 7, 1);
}

__global__ void firstWins(int *v, int *out) {
  atomicCAS(v, 0, I + 1);
  out[I] = *v;
}

__global__ void raisesMaximum(int *v, int *) {
  if (int(I) > *v)
    atomicMax(v, I);
}

__global__ void asksAgain(int *v, int *out) {
  if (*v >= 10)
    return;
  if (int slot = atomicAdd(v, 1); slot < 10)
    out[slot] = I;
}

__global__ void swapsSucceed(int *v, int *out) {
  out[I] = v[(I + 1) % 256];
  atomicCAS(&v[I], 0, 1);
  // CHECK: beside-atomics.cu:[[@LINE-1]]:{{.*}} error: {{.*}} [global-race]
}

__global__ void failsBesideStore(int *v, int *) {
  if (I == 0)
    atomicCAS(v, 7, 1);
  if (I == 64)
    *v = 7;
  // CHECK: beside-atomics.cu:[[@LINE-1]]:{{.*}} error: {{.*}} [global-race]
}

__global__ void saturates(int *v, int *) {
  if (*v < 100)
    atomicAdd(v, 1);
  // CHECK: beside-atomics.cu:[[@LINE-1]]:{{.*}} error: {{.*}} [global-race]
}

__global__ void takesStaleSlot(int *v, int *out) {
  int slot = *v;
  if (slot < 256)
    out[I] = slot + atomicAdd(v, 1);
  // CHECK: beside-atomics.cu:[[@LINE-1]]:{{.*}} error: {{.*}} [global-race]
}

int main() {
  int *v, *out;
  API(Malloc)(&v, 1024);
  API(Malloc)(&out, 1024);
  for (auto kernel : {swapsFail, firstWins, raisesMaximum, asksAgain, swapsSucceed, failsBesideStore, saturates, takesStaleSlot}) {
    API(Memset)(v, 0, 1024);
    void *arguments[] = {&v, &out};
    API(LaunchKernel)((void *)kernel, 4, 64, arguments, 0, 0);
  }
  API(Free)(v);
  API(Free)(out);
}

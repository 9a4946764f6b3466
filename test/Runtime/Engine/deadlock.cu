// A kernel that can never finish gets a message, and one whose end we cannot
// foresee is our gap.
//
// RUN: %{as-hip}
// RUN: exits 1 gpuport run %s %{portable} -- flag 2>&1 | FileCheck %s --check-prefix=FLAG
// RUN: exits 3 gpuport run %s %{portable} -- host 2>&1 | FileCheck %s --check-prefix=HOST
// RUN: gpuport run %s %{portable} -- lock | FileCheck %s --check-prefix=CUDA
// RUN: exits 1 gpuport run %t.hip %{portable} --no-check -- lock 2>&1 | FileCheck %s --check-prefix=HIP

#include "portable.h"

__global__ void waitsBeforeBarrier(volatile int *flag) {
  if (threadIdx.x == 0)
    while (!*flag) {
    }
  // FLAG: before the kernel
  // FLAG: deadlock.cu:[[@LINE-3]]:{{.*}} error: kernel waitsBeforeBarrier can never finish: thread (0,0,0) of block (0,0,0) waits here {{.*}} [deadlock]
  // HOST: deadlock.cu:[[@LINE-4]]:{{.*}} error: the virtual GPU does not model a kernel that waits for the host or another stream [unsupported]
  __syncthreads();
  *flag = 1;
}

__global__ void unlocksAfterLoop(int *v) {
  while (atomicCAS(v, 0, 1) != 0) {
  }
  // HIP: deadlock.cu:[[@LINE-2]]:{{.*}} error: kernel unlocksAfterLoop can never finish
  // HIP: help: the lanes of a wavefront leave a loop together
  __threadfence();
  ++v[1];
  __threadfence();
  atomicExch(v, 0);
}

int main(int, char **arguments) {
  int *v, host[2] = {};
  if (arguments[1][0] == 'h')
    ALLOCATE_PINNED(&v, sizeof host);
  else
    API(Malloc)(&v, sizeof host);
  API(Memset)(v, 0, sizeof host);
  puts("before the kernel");
  if (arguments[1][0] == 'l')
    unlocksAfterLoop<<<2, 64>>>(v);
  else
    waitsBeforeBarrier<<<1, 64>>>(v);
  API(Memcpy)(host, v, sizeof host, API(MemcpyDefault));
  printf("count %d\n", host[1]);
  // CUDA: count 128
}

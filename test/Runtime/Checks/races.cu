// Races and divergent barriers, with both of their sides.
//
// RUN: %{as-hip}
// RUN: exits 1 gpuport run %s %{portable} 2>&1 | FileCheck %s --check-prefixes=CHECK,CUDA --implicit-check-not=error: --implicit-check-not=warning:
// RUN: exits 1 gpuport run %t.hip %{portable} 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

#include "portable.h"
#include <initializer_list>

#define T threadIdx.x

__global__ void secondBarrierMissing(int *v) {
  __shared__ int tile[128];
  int sum = 0;
  for (int round = 0; round < 2; ++round) {
    tile[T] = T + round;
    __syncthreads();
    sum += tile[127 - T];
  }
  // CHECK: races.cu:[[@LINE-2]]:{{.*}} error: thread (64,0,0) of block (0,0,0) reads tile[63], and thread (63,0,0) of block (0,0,0) writes it with nothing to order the two{{.*}} [shared-race]
  // CHECK: races.cu:[[@LINE-5]]:{{.*}} note: thread (63,0,0) of block (0,0,0) writes it here
  v[T] = sum;
}

__global__ void warpBarrierIsTooLittle(int *v) {
  __shared__ char slots[128];
  slots[T] = 0;
  __syncthreads();
  slots[T] = 1;
  SYNC_WARP();
  if (T >= 64)
    v[T] = slots[T - 64];
  // CHECK: races.cu:[[@LINE-1]]:{{.*}} error: thread (64,0,0) of block (0,0,0) reads slots[0], {{.*}} [shared-race]
}

__global__ void plainBesideAtomic(int *v) {
  if (blockIdx.x == 0 && T == 0)
    *v = 0;
  __syncthreads();
  atomicAdd(v, 1);
  // CHECK: races.cu:[[@LINE-1]]:{{.*}} error: thread (0,0,0) of block (1,0,0) updates v[0], and thread (0,0,0) of block (0,0,0) writes it {{.*}} [global-race]
}

__global__ void shiftsInPlace(int *v) {
  int next = v[(blockIdx.x * blockDim.x + T + 1) % 512];
  __syncthreads();
  if (blockIdx.x == 1)
    v[blockDim.x + T] = next + 1;
  // CHECK: races.cu:[[@LINE-1]]:{{.*}} error: thread (0,0,0) of block (1,0,0) writes v[128], and thread (127,0,0) of block (0,0,0) reads it {{.*}} [global-race]
}

__global__ void lastWriterWins(int *v) {
  v[0] = T;
  // CHECK: races.cu:[[@LINE-1]]:{{.*}} error: thread (1,0,0) of block (0,0,0) writes v[0], {{.*}} (255 times) [global-race]
}

__global__ void fenceMissing(int *v) {
  if (T != 0)
    return;
  v[1 + blockIdx.x] = 5;
  if (atomicAdd(v, 1) == 1)
    v[3] = v[1];
  // CHECK: races.cu:[[@LINE-1]]:{{.*}} error: thread (0,0,0) of block (1,0,0) reads v[1], {{.*}} [global-race]
}

__global__ void twoBarriers(int *v) {
  if (T < 64) {
    __syncthreads();
    // CHECK: races.cu:[[@LINE-1]]:{{.*}} error: thread (0,0,0) of block (0,0,0) waits at this barrier, but others of its block wait at another{{.*}} [divergent-barrier]
  } else {
    __syncthreads();
    // CHECK: races.cu:[[@LINE-1]]:{{.*}} note: thread (64,0,0) of block (0,0,0) waits here
  }
}

__global__ void earlyReturn(int *v) {
  if (T >= 100)
    return;
  __syncthreads();
  // CHECK: races.cu:[[@LINE-1]]:{{.*}} warning: {{.*}} but 28 of the block's 128 threads have exited (2 times) [divergent-barrier]
}

// AMD's lanes do run in step. NVIDIA's get the right answer, and a warning.
__global__ void countsOnLockstep(int *v) {
  __shared__ int storage[128];
  volatile int *s = storage;
  s[T] = T;
  __syncthreads();
  if (T < 16)
    for (int step = 16; step > 0; step /= 2)
      s[T] = s[T] + s[T + step];
  // CUDA: races.cu:[[@LINE-1]]:{{.*}} warning: {{.*}} [shared-race]
  if (T == 0 && s[0] != 31 * 32 / 2)
    printf("error: the sum is %d\n", s[0]);
}

#ifndef __HIP__
__global__ void maskNamesTooMany(int *v) {
  if (T < 16)
    __syncwarp();
  // CUDA: races.cu:[[@LINE-1]]:{{.*}} error: {{.*}} waits here for lane 16, which its mask names but which never comes{{.*}} [divergent-barrier]
  __syncthreads();
}
#else
__global__ void maskNamesTooMany(int *v) {}
#endif

int main() {
  int *v;
  API(Malloc)(&v, 2048);
  secondBarrierMissing<<<1, 128>>>(v);
  warpBarrierIsTooLittle<<<1, 128>>>(v);
  for (auto kernel : {plainBesideAtomic, shiftsInPlace, lastWriterWins, fenceMissing, twoBarriers,
                      earlyReturn, countsOnLockstep, maskNamesTooMany}) {
    API(Memset)(v, 0, 2048);
    kernel<<<2, 128>>>(v);
  }
  API(Free)(v);
}

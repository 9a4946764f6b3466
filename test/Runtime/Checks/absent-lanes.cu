// Lanes and blocks that are missing from a collective. A value from a missing lane is a fault only if it is used.
//
// RUN: %{as-hip}
// RUN: exits 1 gpuport run %s %{portable} 2>&1 | FileCheck %s --check-prefixes=CHECK,CUDA --implicit-check-not=error: --implicit-check-not=warning:
// RUN: exits 1 gpuport run %t.hip %{portable} 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

#include "portable.h"
#include <initializer_list>
#ifdef __HIP__
#include <hip/hip_cooperative_groups.h>
#define DOWN(x, step) __shfl_down(x, step, 32)
#else
#include <cooperative_groups.h>
#define DOWN(x, step) __shfl_down_sync(~0u, x, step)
#endif

#define T threadIdx.x

__global__ void smallest(double *v, int n) {
  if (T >= n)
    return;
  double x = v[T];
  for (int step = 16; step > 0; step /= 2)
    x = fmin(x, DOWN(x, step));
  // CHECK: absent-lanes.cu:[[@LINE-1]]:{{.*}} error: thread (0,0,0) of block (0,0,0) uses a value that this shuffle took from a lane which has exited{{.*}} [uninitialized-read]
  if (T == 0)
    v[32 + blockIdx.x] = x;
  // CHECK: absent-lanes.cu:[[@LINE-1]]:{{.*}} note: the value is used here
}

// On AMD's GPUs the value is zero, which does a sum no harm.
__global__ void sum(double *v, int n) {
  if (T >= n)
    return;
  float x = v[T];
  for (int step = 16; step > 0; step /= 2)
    x += DOWN(x, step);
  // CUDA: absent-lanes.cu:[[@LINE-1]]:{{.*}} error: {{.*}} [uninitialized-read]
  if (T == 0 && x < 0)
    printf("negative\n");
  if (T == 0)
    v[32 + blockIdx.x] = x;
}

__global__ void decidesABranch(double *v, int n) {
  if (T >= n)
    return;
  if (DOWN(int(T), 1) == 0)
    // CHECK: absent-lanes.cu:[[@LINE-1]]:{{.*}} error: thread (19,0,0) {{.*}} [uninitialized-read]
    v[32 + blockIdx.x] = 1;
}

__global__ void guarded(double *v, int n) {
  if (T >= n)
    return;
  int x = T, y = T, z = T;
  for (int step = 16; step > 0; step /= 2) {
    int otherX = DOWN(x, step), otherY = DOWN(y, step);
    if (T + step < n)
      x = max(x, otherX);
    if (otherY > y && T + step < n)
      y = otherY;
    z += DOWN(z, step) * (T + step < n);
  }
  v[64 + blockIdx.x * 32 + T] = x + y + z;
}

// The upper lanes compute with what is not there, and nobody asks them.
__global__ void onlyTheFirstCounts(double *v, int) {
  if (T >= 16)
    return;
  int best = T * 5 % 16, place = T;
  for (int step = 8; step > 0; step /= 2) {
    int other = DOWN(best, step), itsPlace = DOWN(place, step);
    if (other > best || (other == best && itsPlace < place))
      best = other, place = itsPlace;
  }
  if (T == 0)
    v[32 + blockIdx.x] = place;
}

__global__ void throughSharedMemory(double *v, int) {
  __shared__ int least[8];
  if (T >= 8)
    return;
  int x = T + 1, y = x;
  for (int step = 4; step > 0; step /= 2) {
    x = min(x, DOWN(x, step));
    y = min(y, DOWN(y, step));
    // CHECK: absent-lanes.cu:[[@LINE-1]]:{{.*}} error: {{.*}} [uninitialized-read]
  }
  least[T] = x;
  SYNC_WARP();
  v[64 + blockIdx.x * 32 + T] = least[0];
  SYNC_WARP();
  least[T] = y;
  SYNC_WARP();
  v[64 + blockIdx.x * 32 + T] = least[1];
  // CHECK: absent-lanes.cu:[[@LINE-1]]:{{.*}} note: the value is used here
}

__global__ void outsideOwnMask(double *, int) {
#ifndef __HIP__
  if (T < 10)
    __syncwarp(0xff);
  // CUDA: absent-lanes.cu:[[@LINE-1]]:{{.*}} error: {{.*}} gets here as lane 8, which its own mask 0x000000ff does not name{{.*}} [divergent-barrier]
#endif
}

// The lanes that have exited are not in the mask, so nothing waited for their stores.
__global__ void exitedAndUnnamed(double *v, int) {
#ifndef __HIP__
  __shared__ int slots[32];
  slots[T] = T;
  if (T < 16)
    return;
  __syncwarp(0xffff0000);
  v[64 + blockIdx.x * 32 + T] = slots[T - 16];
  // CUDA: absent-lanes.cu:[[@LINE-1]]:{{.*}} error: {{.*}} [shared-race]
#endif
}

__global__ void blockSkipsGridSync(double *, int) {
  if (blockIdx.x == 0)
    cooperative_groups::this_grid().sync();
  // CHECK: absent-lanes.cu:[[@LINE-1]]:{{.*}} error: {{.*}} but 1 of its 2 blocks have ended{{.*}} [divergent-barrier]
}

__global__ void threadsSkipGridSync(double *, int n) {
  if (T < n)
    cooperative_groups::this_grid().sync();
  // CHECK: absent-lanes.cu:[[@LINE-1]]:{{.*}} warning: {{.*}} but 24 of its threads have exited [divergent-barrier]
}

int main() {
  double *v;
  int n = 20;
  API(Malloc)(&v, 1024);
  API(Memset)(v, 0, 1024);
  void *arguments[] = {&v, &n};
  for (auto kernel : {smallest, sum, decidesABranch, guarded, onlyTheFirstCounts, throughSharedMemory,
                      outsideOwnMask, exitedAndUnnamed, blockSkipsGridSync, threadsSkipGridSync})
    API(LaunchCooperativeKernel)((void *)kernel, 2, 32, arguments, 0, 0);
  API(Free)(v);
}

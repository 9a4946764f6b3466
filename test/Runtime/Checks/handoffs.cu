// Fences, flags, locks and volatile accesses that fail to order what they should. The findings are the same in every
// order of the threads, and with a profile.
//
// RUN: %{as-hip}
// RUN: gpuport cc %s %{portable} -o %t.cuda && gpuport cc %t.hip %{portable} -o %t.amd
// RUN: for order in 0 1 2 3; do for program in %t.cuda %t.amd; do \
// RUN:   GPUPORT_ORDER=$order $program 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning: || exit; \
// RUN: done; done
// RUN: exits 1 gpuport run %s %{portable} --profile 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

#include "portable.h"
#include <initializer_list>

#define T threadIdx.x
#define B blockIdx.x
#ifdef __HIP__
#define atomicAdd_block(p, x) __hip_atomic_fetch_add(p, x, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP)
#endif

__global__ void volatileSum(int *v, int *, int n) {
  volatile int *sum = v;
  for (int i = T; i < n; i += blockDim.x)
    *sum += 1;
  // CHECK: handoffs.cu:[[@LINE-1]]:{{.*}} error: {{.*}} [global-race]
  // CHECK: help: volatile does not make a read and a write one step
}

__global__ void volatileMaximum(int *v, int *, int) {
  volatile int *largest = v;
  int own = T % 7 + 1;
  if (own > *largest)
    *largest = own;
  // CHECK: handoffs.cu:[[@LINE-1]]:{{.*}} error: {{.*}} [global-race]
}

__global__ void volatileData(int *v, int *, int) {
  if (T == 0)
    *(volatile int *)v = B + 1;
  // CHECK: handoffs.cu:[[@LINE-1]]:{{.*}} warning: {{.*}} [global-race]
}

__global__ void narrowAtomic(int *v, int *, int) {
  atomicAdd_block(v + 1 + B, 1);
  atomicAdd_block(v, 1);
  // CHECK: handoffs.cu:[[@LINE-1]]:{{.*}} error: {{.*}} [global-race]
  // CHECK: help: an atomic of a block's scope
}

__global__ void narrowFences(int *v, int *flags, int) {
  if (T == 0 && B == 0) {
    v[0] = 1;
    __threadfence();
    v[1] = 1;
    __threadfence_block();
    atomicExch(flags, 1);
  } else if (T == 0 && B == 1) {
    while (atomicAdd(flags, 0) == 0) {
    }
    __threadfence_block();
    v[2] = v[0];
    // CHECK: handoffs.cu:[[@LINE-1]]:{{.*}} error: {{.*}} reads v[0]{{.*}} [global-race]
    __threadfence();
    v[3] = v[0];
    v[4] = v[1];
    // CHECK: handoffs.cu:[[@LINE-1]]:{{.*}} error: {{.*}} reads v[1]{{.*}} [global-race]
  }
}

// Only one of the holders forgets, so that it matters not who comes first.
__global__ void lockWithoutAcquire(int *v, int *lock, int) {
  if (T != 0 || B > 1)
    return;
  while (atomicExch(lock, 1) != 0) {
  }
  if (B == 1)
    __threadfence();
  *v += 1;
  // CHECK: handoffs.cu:[[@LINE-1]]:{{.*}} error: {{.*}} [global-race]
  // CHECK: help: a thread that has taken a lock
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void blockLocksWithoutAcquire(int *v, int *lock, int) {
  if (T == 0)
    while (atomicCAS(lock, 0, 1) != 0) {
    }
  __syncthreads();
  v[T] += 1;
  // CHECK: handoffs.cu:[[@LINE-1]]:{{.*}} error: {{.*}} [global-race]
  __threadfence();
  __syncthreads();
  if (T == 0)
    atomicExch(lock, 0);
}

__global__ void flagBeforeTheBlockIsDone(int *v, int *count, int) {
  __shared__ bool isLast;
  v[B * blockDim.x + T] = 1;
  __threadfence();
  if (T == 0)
    isLast = atomicAdd(count, 1) == gridDim.x - 1;
  __syncthreads();
  if (isLast && T < gridDim.x)
    atomicAdd(count + 1, v[T * blockDim.x + 100]);
  // CHECK: handoffs.cu:[[@LINE-1]]:{{.*}} error: {{.*}} [global-race]
}

__global__ void wrongFlag(int *v, int *flags, int) {
  if (T != 0)
    return;
  if (B < 2) {
    v[B] = 1;
    __threadfence();
    atomicExch(flags + B, 1);
  } else {
    while (atomicAdd(flags + 1, 0) == 0) {
    }
    __threadfence();
    v[2] = v[1];
    v[3] = v[0];
    // CHECK: handoffs.cu:[[@LINE-1]]:{{.*}} error: {{.*}} reads v[0]{{.*}} [global-race]
  }
}

// In some orders the read comes before any write, which is no second fault.
__global__ void readBeforeItsBarrier(int *v, int *, int) {
  __shared__ int slots[128];
  slots[T] = T;
  v[B * blockDim.x + T] = slots[T ^ 1];
  // CHECK: handoffs.cu:[[@LINE-1]]:{{.*}} error: {{.*}} reads slots{{.*}} [shared-race]
}

// Storing the same value excuses the stores, and not the read of the value before.
__global__ void oneLooksFirst(int *v, int *, int) {
  if (B == 0 && T == 5)
    v[1] = v[0];
  if (B == 0)
    v[0] = 1;
  // CHECK: handoffs.cu:[[@LINE-1]]:{{.*}} error: {{.*}} [global-race]
}

int main() {
  int *v, *flags;
  API(Malloc)(&v, 2048);
  API(Malloc)(&flags, 64);
  for (auto kernel : {volatileSum, volatileMaximum, volatileData, narrowAtomic, narrowFences, lockWithoutAcquire,
                      blockLocksWithoutAcquire, flagBeforeTheBlockIsDone, wrongFlag, readBeforeItsBarrier,
                      oneLooksFirst}) {
    API(Memset)(v, 0, 2048);
    API(Memset)(flags, 0, 64);
    kernel<<<3, 128>>>(v, flags, 300);
  }
  API(Free)(v);
  API(Free)(flags);
}

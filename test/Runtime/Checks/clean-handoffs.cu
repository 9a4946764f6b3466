// Correct ways to pass data from thread to thread raise nothing, in any order of the threads.
//
// RUN: %{as-hip}
// RUN: gpuport cc %s %{portable} -o %t.cuda && gpuport cc %t.hip %{portable} -o %t.amd
// RUN: for order in 0 1 2 3; do for program in %t.cuda %t.amd; do \
// RUN:   GPUPORT_ORDER=$order $program 2>&1 | FileCheck %s --match-full-lines --implicit-check-not=error: --implicit-check-not=warning: || exit; \
// RUN: done; done

#include "portable.h"
#ifndef __HIP__
#include <cuda/atomic>
#endif

#define T threadIdx.x
#define B blockIdx.x
constexpr int kBlocks = 70, kThreads = 128;

struct State {
  int result, lock, next, serving;
  unsigned count;
  int flags[kBlocks], go[kBlocks], own[kBlocks], total[kBlocks], values[kBlocks * kThreads];
};

// The last block reads without a second fence, and resets the count with a plain store.
__global__ void lastBlock(State *s) {
  __shared__ bool isLast;
  if (T == 0)
    s->own[B] = B;
  __threadfence();
  if (T == 0)
    isLast = atomicInc(&s->count, gridDim.x) == gridDim.x - 1;
  __syncthreads();
  if (isLast && T < kBlocks)
    atomicAdd(&s->result, s->own[T]);
  if (isLast && T == 1)
    s->count = 0;
}
// CHECK: lastBlock 2415

__global__ void lastThread(State *s) {
  s->values[B * kThreads + T] = 1;
  __syncthreads();
  if (T != 0)
    return;
  __threadfence();
  if (atomicAdd(&s->count, 1) == gridDim.x - 1)
    for (int value : s->values)
      s->result += value;
}
// CHECK: lastThread 8960

__global__ void blockLocks(State *s) {
  if (T == 0) {
    while (atomicCAS(&s->lock, 0, 1) != 0) {
    }
    __threadfence();
  }
  __syncthreads();
  s->values[T] += 1;
  if (T == 77)
    s->result = s->values[T];
  __syncthreads();
  if (T == 0) {
    __threadfence();
    *(volatile int *)&s->lock = 0;
  }
}
// CHECK: blockLocks 70

__global__ void ticketLock(State *s) {
  volatile int *serving = &s->serving;
  if (T % 64 != 0)
    return;
  int ticket = atomicAdd(&s->next, 1);
  while (*serving != ticket) {
  }
  __threadfence();
  s->result += 1;
  __threadfence();
  *serving = *serving + 1;
}
// CHECK: ticketLock 140

__global__ void lookBack(State *s) {
  volatile int *flags = s->flags, *own = s->own, *total = s->total;
  if (T != 0)
    return;
  own[B] = B;
  __threadfence();
  flags[B] = 1;
  int sum = B;
  for (int look = B - 1; look >= 0; --look) {
    int state;
    while ((state = flags[look]) == 0) {
    }
    sum += state == 2 ? total[look] : own[look];
    if (state == 2)
      break;
  }
  total[B] = sum;
  __threadfence();
  flags[B] = 2;
  if (B == kBlocks - 1)
    s->result = sum;
}
// CHECK: lookBack 2415

// The first block collects the others' flags, and lets them go.
__global__ void relayedBarrier(State *s) {
  volatile int *arrived = s->flags, *go = s->go;
  s->values[B * kThreads + T] = 2;
  __threadfence();
  __syncthreads();
  if (T == 0)
    arrived[B] = 1;
  if (B == 0) {
    if (T < kBlocks)
      while (!arrived[T]) {
      }
    __syncthreads();
    if (T < kBlocks)
      go[T] = 1;
  }
  if (T == 0)
    while (!go[B]) {
    }
  __syncthreads();
  atomicAdd(&s->result, s->values[(B + 1) % kBlocks * kThreads + T]);
}
// CHECK: relayedBarrier 17920

// Whoever claims a slot needs nothing from before, and so no fence.
__global__ void claimAndFill(State *s) {
  if (T != 0)
    return;
  if (atomicCAS(&s->lock, 0, 1) == 0) {
    s->next = 3;
    __threadfence();
    atomicExch(&s->lock, 2);
  }
  while (atomicCAS(&s->lock, 2, 2) != 2) {
  }
  __threadfence();
  atomicAdd(&s->result, s->next);
}
// CHECK: claimAndFill 210

__global__ void acquireAndRelease(State *s) {
  if (T != 0)
    return;
#ifdef __HIP__
  while (__hip_atomic_exchange(&s->lock, 1, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT)) {
  }
  s->result += 2;
  __hip_atomic_fetch_sub(&s->lock, 1, __ATOMIC_SEQ_CST, __HIP_MEMORY_SCOPE_AGENT);
#else
  cuda::atomic_ref<int, cuda::thread_scope_device> lock(s->lock);
  for (int expected = 0; !lock.compare_exchange_weak(expected, 1, cuda::memory_order_acquire);)
    expected = 0;
  s->result += 2;
  lock.store(0, cuda::memory_order_release);
#endif
}
// CHECK: acquireAndRelease 140

__global__ void sameValueFromAll(State *s) {
  __shared__ int scale;
  scale = 3;
  s->next = 1;
  SYNC_WARP();
  volatile int *found = &s->serving;
  if (!*found)
    *found = 1;
  atomicAdd(&s->result, scale * s->next);
}
// CHECK: sameValueFromAll 26880

void show(const char *name, void (*kernel)(State *)) {
  State *s;
  API(MallocManaged)(&s, sizeof *s);
  *s = {};
  void *arguments[] = {&s};
  API(LaunchKernel)((void *)kernel, kBlocks, kThreads, arguments, 0, 0);
  API(DeviceSynchronize)();
  printf("%s %d\n", name, s->result);
  API(Free)(s);
}

#define SHOW(kernel) show(#kernel, kernel)

int main() {
  SHOW(lastBlock);
  SHOW(lastThread);
  SHOW(blockLocks);
  SHOW(ticketLock);
  SHOW(lookBack);
  SHOW(relayedBarrier);
  SHOW(claimAndFill);
  SHOW(acquireAndRelease);
  SHOW(sameValueFromAll);
}

// Correct programs in which threads wait for each other in every way. They raise
// nothing, and give on every target what an H200 printed.
//
// RUN: %{as-hip}
// RUN: gpuport run %s %{portable} 2>&1 | diff %S/Inputs/waiting.txt -
// RUN: gpuport run %s %{portable} --no-check 2>&1 | diff %S/Inputs/waiting.txt -
// RUN: gpuport run %t.hip %{portable} 2>&1 | diff %S/Inputs/waiting.txt -
// RUN: env GPUPORT_ORDER=1 gpuport run %s %{portable} 2>&1 | diff %S/Inputs/waiting.txt -
// RUN: env GPUPORT_ORDER=5 gpuport run %t.hip %{portable} 2>&1 | diff %S/Inputs/waiting.txt -

#include "portable.h"
#ifdef __HIP__
#include <hip/hip_cooperative_groups.h>
#else
#include <cooperative_groups.h>
#endif

constexpr int kBlocks = 6, kThreads = 128, kCount = kBlocks * kThreads;

struct State {
  int values[kCount], partial[kBlocks];
  int result, lock, turn;
  unsigned tickets;
  double real;
};

// The last block to finish adds up what the others left.
__global__ void lastBlockSums(State *s) {
  __shared__ bool isLast;
  s->values[blockIdx.x * kThreads + threadIdx.x] = threadIdx.x + blockIdx.x;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0)
    isLast = atomicInc(&s->tickets, kBlocks) == kBlocks - 1;
  __syncthreads();
  if (!isLast)
    return;
  for (int b = 0; b < kBlocks; ++b)
    atomicAdd(&s->result, s->values[b * kThreads + kThreads - 1 - threadIdx.x]);
  if (threadIdx.x == 0)
    s->tickets = 0;
}

__global__ void everyThreadLocks(State *s) {
  for (bool done = false; !done;)
    if (atomicCAS(&s->lock, 0, 1) == 0) {
      __threadfence();
      s->result += threadIdx.x;
      __threadfence();
      atomicExch(&s->lock, 0);
      done = true;
    }
}

// Each block waits for the next, and keeps its shared memory meanwhile.
__global__ void blocksInReverse(State *s) {
  __shared__ int own[kThreads];
  own[threadIdx.x] = blockIdx.x + 1;
  if (threadIdx.x == 0)
    while (*(volatile int *)&s->turn != kBlocks - 1 - blockIdx.x) {
    }
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    s->result = 10 * s->result + own[kThreads - 1];
    __threadfence();
    atomicAdd(&s->turn, 1);
  }
}

// The first warp waits for the last, through shared memory.
__global__ void warpsHandOver(State *s) {
  __shared__ int message;
  __shared__ volatile int ready;
  if (threadIdx.x == 0)
    ready = 0;
  __syncthreads();
  if (threadIdx.x == kThreads - 1) {
    message = 7 + blockIdx.x;
    __threadfence_block();
    ready = 1;
  } else if (threadIdx.x == 0) {
    while (!ready) {
    }
    __threadfence_block();
    atomicAdd(&s->result, message);
  }
}

// The value that ends the loop reaches it through shared memory.
__global__ void wholeBlockPolls(State *s) {
  __shared__ int arrived;
  if (threadIdx.x == 0)
    atomicAdd(&s->turn, 1);
  do {
    __syncthreads();
    if (threadIdx.x == 0)
      arrived = atomicAdd(&s->turn, 0);
    __syncthreads();
  } while (arrived < kBlocks);
  atomicAdd(&s->result, arrived);
}

__global__ void gridSynchronises(State *s) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  s->values[i] = i;
  for (int round = 0; round < 3; ++round) {
    cooperative_groups::this_grid().sync();
    int other = s->values[(i + 200) % kCount];
    cooperative_groups::this_grid().sync();
    s->values[i] += other % 7;
  }
  atomicAdd(&s->result, s->values[i]);
}

__global__ void compareAndSwapLoop(State *s) {
  auto *word = (unsigned long long *)&s->real;
  unsigned long long seen = *word, assumed;
  do {
    assumed = seen;
    seen = atomicCAS(word, assumed, __double_as_longlong(__longlong_as_double(assumed) + 0.5));
  } while (seen != assumed);
  if (int(threadIdx.x) > s->result)
    atomicMax(&s->result, threadIdx.x);
  s->turn = 1;
}

__global__ void workQueue(State *s) {
  for (int item; (item = atomicAdd(&s->turn, 1)) < 5000;)
    atomicAdd(&s->result, item % 3);
}

__global__ void warpExchange(State *s) {
  __shared__ char slots[kThreads];
  slots[threadIdx.x] = threadIdx.x % 50;
  SYNC_WARP();
  atomicAdd(&s->result, slots[threadIdx.x ^ 5] * (threadIdx.x % 3));
}

void show(const char *name, void (*kernel)(State *)) {
  State *device, host;
  API(Malloc)(&device, sizeof host);
  API(Memset)(device, 0, sizeof host);
  void *arguments[] = {&device};
  API(LaunchCooperativeKernel)((void *)kernel, kBlocks, kThreads, arguments, 0, 0);
  bool failed = API(Memcpy)(&host, device, sizeof host, API(MemcpyDeviceToHost)) != API(Success);
  printf("%s: %d %g%s\n", name, host.result, host.real, failed ? " failed" : "");
  API(Free)(device);
}

#define SHOW(kernel) show(#kernel, kernel)

int main() {
  SHOW(lastBlockSums);
  SHOW(everyThreadLocks);
  SHOW(blocksInReverse);
  SHOW(warpsHandOver);
  SHOW(wholeBlockPolls);
  SHOW(gridSynchronises);
  SHOW(compareAndSwapLoop);
  SHOW(workQueue);
  SHOW(warpExchange);
}

// Correct code that looks like a fault raises nothing.
//
// RUN: %{as-hip}
// RUN: gpuport run %s %{portable} --werror | FileCheck %s
// RUN: gpuport run %t.hip %{portable} --werror | FileCheck %s
// RUN: gpuport run %s %{portable} --werror --profile | FileCheck %s

#include "portable.h"

constexpr int n = 64;

struct Padded {
  char tag;
  double weight;
  short level;
};

__global__ void writeMembers(Padded *p) {
  Padded &own = p[threadIdx.x];
  own.tag = 1;
  own.weight = 2;
  own.level = 3;
}

__global__ void copyWithPadding(const Padded *in, Padded *out, int *sum) {
  __shared__ Padded staged[n];
  staged[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  Padded own = staged[n - 1 - threadIdx.x];
  own.level += own.tag;
  out[threadIdx.x] = own;
  atomicAdd(sum, own.level);
}

__global__ void oneBased(const Padded *before, int *sum) { atomicAdd(sum, before[threadIdx.x + 1].level); }

__device__ __noinline__ int pick(const int *from, int i) { return from[i]; }

// One pointer leads to every kind of memory in turn.
__device__ int inGlobal[2] = {1, 2};
__constant__ int inConstant[2] = {10, 20};
__global__ void anyMemory(int *sum) {
  __shared__ int inShared[2];
  static const int inLiteral[2] = {100, 200};
  int inLocal[2] = {1000, 2000};
  inShared[0] = inShared[1] = 5;
  __syncthreads();
  const int *all[] = {inGlobal, inConstant, inShared, inLiteral, inLocal};
  atomicAdd(sum, pick(all[threadIdx.x % 5], threadIdx.x % 2) + "text"[threadIdx.x % 4]);
}

// Lane 0 overwrites what the others have read, which the shuffles made it wait for.
__global__ void reuseAfterShuffle(int *sum) {
  __shared__ int slots[32];
  slots[threadIdx.x] = 1;
  __syncthreads();
  int v = slots[threadIdx.x];
  for (int step = 16; step > 0; step /= 2)
#ifdef __HIP__
    v += __shfl_down(v, step, 32);
#else
    v += __shfl_down_sync(~0u, v, step);
#endif
  if (threadIdx.x == 0)
    *sum += slots[5] = v;
}

// A compiler may read a variable before the branch that guards it; the program does not.
__global__ void guardedRead(int *sum) {
  __shared__ int own;
  int seen = 0;
  if (threadIdx.x == 0)
    own = 0;
  atomicAdd(sum, 0);
  if (threadIdx.x == 0)
    seen += own;
  atomicAdd(sum, seen);
}

__global__ void resultsOfMaths(float *sines, int *sum) {
  sincosf(0, &sines[2 * threadIdx.x], &sines[2 * threadIdx.x + 1]);
  atomicAdd(sum, int(sines[2 * threadIdx.x + 1]));
}

int main() {
  Padded *a, *b;
  float *sines;
  int *sum;
  API(Malloc)(&a, n * sizeof *a);
  API(Malloc)(&b, n * sizeof *b);
  API(Malloc)(&sines, 2 * n * sizeof *sines);
  API(MallocManaged)(&sum, 5 * sizeof *sum);
  writeMembers<<<1, n>>>(a);
  copyWithPadding<<<1, n>>>(a, b, sum);
  oneBased<<<1, n>>>(b - 1, sum + 1);
  anyMemory<<<1, 10>>>(sum + 2);
  reuseAfterShuffle<<<1, 32>>>(sum + 3);
  guardedRead<<<1, n>>>(sum);
  resultsOfMaths<<<1, n>>>(sines, sum + 4);
  API(DeviceSynchronize)();
  printf("%d %d %d %d %d\n", sum[0], sum[1], sum[2], sum[3], sum[4]);
  // CHECK: 256 256 4466 32 64
  for (void *buffer : (void *[]){a, b, sines, sum})
    API(Free)(buffer);
}

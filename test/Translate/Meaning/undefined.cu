// Values that nvcc lets be undefined. The port must keep every test and store
// under the optimiser too.
// The expected output was recorded on an H100, with nvcc 13.0.
// RUN: gpuport run %s | diff %S/Inputs/undefined.h100.txt -
// RUN: rm -rf %t && gpuport %s -quiet-warnings -o %t/hip/port.cpp
// RUN: gpuport run %t/hip/port.cpp --target=mi300x | diff %S/Inputs/undefined.h100.txt -
// RUN: compile-for-amd %t/hip/port.cpp -O3 -S -emit-llvm -o - | FileCheck %s
// RUN: FileCheck %s --check-prefix=TEXT --input-file=%t/hip/port.cpp

#include "show.cuh"

#define LEADER (threadIdx.x % 32 == 0)
#define DECLARE(name) unsigned name

struct Claim { int first, count; };
__device__ int Next[8];

template <typename T> __device__ T broadcast(T value) { return __shfl_sync(~0u, value, 0); }
__device__ void claimIfLeader(int &slot) { if (LEADER) slot = atomicAdd(&Next[0], 32); }
template <typename T> __device__ T leaderOnly(int *next) {
  T slot;
  if (LEADER) slot = atomicAdd(next, 32);
  return slot;
}

// In each kernel, the lane's test must still come before the atomic.
// CHECK-LABEL: define {{.*}}direct
// CHECK: br i1
// CHECK: atomicrmw
__global__ void direct() {
  int base;
  if (LEADER) base = atomicAdd(&Next[1], 32);
  SHOW(__shfl_sync(~0u, base, 0));
}
// CHECK-LABEL: define {{.*}}wrapped
// CHECK: br i1
// CHECK: atomicrmw
__global__ void wrapped() {
  DECLARE(base);
  if (LEADER) base = atomicAdd(&Next[2], 32);
  SHOW(broadcast<float>(base));
}
// CHECK-LABEL: define {{.*}}member
// CHECK: br i1
// CHECK: atomicrmw
__global__ void member() {
  Claim claims[2];
  claims[1].count = 1;
  if (LEADER) claims[1].first = atomicAdd(&Next[3], 32);
  SHOW(broadcast(claims[1].first) + claims[1].count);
}
// CHECK-LABEL: define {{.*}}byReference
// CHECK: br i1
// CHECK: atomicrmw
__global__ void byReference() {
  int slot;
  claimIfLeader(slot);
  SHOW(broadcast(slot));
}
// CHECK-LABEL: define {{.*}}returned
// CHECK: br i1
// CHECK: atomicrmw
__global__ void returned() { SHOW(broadcast(leaderOnly<long long>(&Next[4]))); }

__global__ void jumpedOver(int way) {
  switch (way) {
  case 0:
    int slot;
    if (LEADER) slot = 7;
    SHOW(broadcast(slot));
  case 1:
    break;
  }
}

__device__ int deposit(int *cell) {
  atomicAdd(cell, 1);
}
template <typename T> __device__ T depositAs(int *cell) { atomicAdd(cell, 2); }
__device__ Claim &depositIf(int *cell, Claim *known) {
  if (known) return *known;
  atomicAdd(cell, 4);
}

// CHECK-LABEL: define {{.*}}noReturns
// CHECK-COUNT-5: atomicrmw
__global__ void noReturns(int *cells) {
  deposit(cells);
  depositAs<Claim>(cells + 1);
  depositAs<float>(cells + 2);
  depositIf(cells + 3, nullptr);
  [&](bool early) { if (early) return 1u; atomicAdd(cells + 4, 8); }(false);
}

// What is set on every path stays as it is.
// TEXT: {{^  }}float sine, cosine, chosen, row[4];
// TEXT-NEXT: Claim claim;
// TEXT-NOT: {{^  return[ ]}}
__device__ float settled(float x, int way) {
  float sine, cosine, chosen, row[4];
  Claim claim;
  sincosf(x, &sine, &cosine);
  if (way) chosen = sine; else chosen = cosine;
  for (int i = 0; i < 4; ++i) row[i] = chosen;
  claim.first = claim.count = way;
  Claim copy = claim;
  for (;;)
    if (++way > 3) return row[2] + copy.first;
}

int main() {
  int *cells;
  cudaMallocManaged(&cells, 5 * sizeof(int));
  cudaMemset(cells, 0, 5 * sizeof(int));
  direct<<<1, 32>>>();
  wrapped<<<1, 32>>>();
  member<<<1, 32>>>();
  byReference<<<1, 32>>>();
  returned<<<1, 32>>>();
  jumpedOver<<<1, 32>>>(0);
  noReturns<<<1, 3>>>(cells);
  printDigests();
  printf("%d %d %d %d %d\n", cells[0], cells[1], cells[2], cells[3], cells[4]);
  cudaFree(cells);
}

// Unset values in objects with constructors, or given to a group's shuffle, start at zero.
// The assert comes from the header of cooperative groups.
// RUN: same-when-ported %s %t
// RUN: gpuport %s -quiet-warnings -o %t/text.cpp && FileCheck %s --input-file=%t/text.cpp
#include <cooperative_groups.h>
#include <cstdio>

#define LEADER (threadIdx.x % 32 == 0)
__device__ int Next;
__device__ int broadcast(int value) { return __shfl_sync(~0u, value, 0); }

struct Empty { int first; __device__ Empty() {} };
struct Partly { int first; int count = 1; };
struct Claim {
  int first, count;
  // CHECK: {{^}}  __device__ Claim() { this->first = {}; count = 2;
  __device__ Claim() { count = 2; if (LEADER) first = atomicAdd(&Next, 32); }
};

__global__ void claim(int *sum) {
  assert(sum);
  // CHECK: {{^}}  Empty empty; __builtin_memset(
  Empty empty;
  // CHECK: {{^}}  Partly partly{};
  Partly partly;
  // CHECK: {{^}}  int plain = 0;
  int plain;
  if (LEADER)
    empty.first = partly.first = plain = atomicAdd(&Next, 32);
  auto tile = cooperative_groups::tiled_partition<32>(cooperative_groups::this_thread_block());
  atomicAdd(sum, broadcast(empty.first) + broadcast(partly.first) + tile.shfl(plain, 0) + partly.count);
  atomicAdd(sum, broadcast(Claim().first));
  // CHECK: {{^}}  int either[2]{};
  int either[2];
  either[!LEADER] = 7;
  atomicAdd(sum, broadcast(either[0]));
}

int main() {
  int *sum;
  cudaMallocManaged(&sum, sizeof(int));
  *sum = 0;
  claim<<<1, 32>>>(sum);
  cudaDeviceSynchronize();
  printf("%d\n", *sum);
  cudaFree(sum);
}

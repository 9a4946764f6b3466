// Every warp function, in a block of three warps: one full wavefront and a half.
// RUN: same-when-ported %s %t

#include "show.cuh"
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;
#define ALL 0xffffffff

__device__ void intrinsics(int t, int v) {
  int lane = t % warpSize;
  SHOW(warpSize - 40 < 0);
  SHOW(__shfl_sync(ALL, v, 35));
  SHOW(__shfl_sync(ALL, v * 0.5, lane + 3, 8));
  SHOW(__shfl_down_sync(ALL, v * (1ll << 33), 5));
  SHOW(__shfl_down_sync(ALL, v, 3, 4));
  SHOW(__shfl_up_sync(~0, float(v), 2, 16));
  SHOW(__shfl_xor_sync(-1, v, 17));
  SHOW(__shfl_xor_sync(ALL, v, 8, 8));
  SHOW(__ballot_sync(ALL, v % 3));
  SHOW(__any_sync(ALL, t == 40) + 2 * __all_sync(ALL, t < 50));
  SHOW(__uni_sync(ALL, t < 50));
  SHOW(__match_any_sync(ALL, v % 5));
  int agreed;
  SHOW(__match_all_sync(ALL, t / 48, &agreed));
  SHOW(agreed);
  SHOW(__reduce_add_sync(ALL, v) + __reduce_xor_sync(ALL, v));
  SHOW(__reduce_min_sync(ALL, v - 50) < 0);
  SHOW(__reduce_max_sync(ALL, unsigned(v - 50)));
  SHOW(__shfl_down(v, 1) + __ballot(v & 1) + __any(t == 3) + __all(t > 3));

  unsigned some = __ballot_sync(ALL, v % 4 == 1);
  if (v % 4 == 1) {
    SHOW(__shfl_sync(some, v, __ffs(some) - 1));
    SHOW(__ballot_sync(some, t % 2));
    SHOW(__reduce_or_sync(some, 1u << lane));
  }
  unsigned half = lane < 16 ? 0xffff : 0xffff0000;
  SHOW(__ballot_sync(half, v % 2));
  SHOW(__reduce_add_sync(half, t));
  SHOW(__reduce_add_sync(ALL, -int(t)) / 2.0);
  SHOW(__match_any_sync(half, v % 3));
  if (t >= 40)
    SHOW(__activemask());

  __shared__ int ring[96];
  ring[t] = v;
  __syncwarp();
  SHOW(ring[t ^ 7]);
}

__device__ int sumOver(cg::thread_group group, int *scratch, int v) {
  scratch[group.thread_rank()] = v;
  group.sync();
  int sum = 0;
  for (unsigned i = 0; i < group.size(); ++i)
    sum += scratch[i];
  group.sync();
  return sum;
}

__device__ void groups(int t, int v) {
  __shared__ int scratch[96];
  cg::thread_block block = cg::this_thread_block();
  cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  auto eight = cg::tiled_partition<8>(warp);
  SHOW(sumOver(block, scratch, v));
  SHOW(sumOver(cg::tiled_partition(block, 16), scratch + t / 16 * 16, v));
  SHOW(warp.meta_group_rank() * 100 + eight.meta_group_rank() * 10 + eight.meta_group_size());
  SHOW(warp.shfl_down(v, 9) + eight.shfl(v, 2) + eight.shfl_up(v, 1) + eight.shfl_xor(v, 3));
  SHOW(warp.ballot(v % 3) + eight.ballot(v % 2) + eight.match_any(v % 2));
  SHOW(cg::reduce(warp, v, cg::plus<int>()) + cg::reduce(eight, v, cg::greater<int>()));
  SHOW(cg::inclusive_scan(warp, v) * 7 + cg::exclusive_scan(eight, v));
  SHOW(eight.shfl_down(t, 33) + 100 * warp.shfl_up(t, 34));
  cg::coalesced_group alike = cg::labeled_partition(warp, v % 3);
  SHOW(alike.size() * 100 + alike.thread_rank());
  SHOW(cg::binary_partition(warp, v % 2 == 0).shfl(t, 1));
  if (v % 3 == 0) {
    cg::coalesced_group here = cg::coalesced_threads();
    SHOW(here.size() * 1000 + here.shfl(t, 0));
    SHOW(cg::reduce(here, v, cg::plus<int>()));
  }
}

__global__ void run() {
  int t = threadIdx.x, v = t * 37 % 101;
  intrinsics(t, v);
  groups(t, v);
}

int main() {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  int lanes = 0;
  cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, 0);
  run<<<1, 2 * device.warpSize + lanes>>>();
  printDigests();
}

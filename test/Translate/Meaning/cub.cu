// CUB's warp-wide classes span 32 lanes however they are spelled, and the
// user's namesakes stay as they are.
// The expected output was recorded on an H100, with nvcc 13.0.
// RUN: same-when-ported %s %t
// RUN: diff %t/h100.out %S/Inputs/cub.h100.txt

#include "show.cuh"
#include <cub/block/block_load.cuh>
#include <cub/warp/warp_exchange.cuh>
#include <cub/warp/warp_load.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cub/warp/warp_store.cuh>

#define SCAN cub::WarpScan
template <typename T> struct Room { typename T::TempStorage warps[2]; };

template <typename T, int Width = 8> __device__ T WarpReduce(T v) {
  for (int d = Width / 2; d > 0; d /= 2) v += __shfl_xor_sync(~0u, v, d);
  return v;
}

__device__ int Numbers[128];

__global__ void run() {
  int t = threadIdx.x, warp = t / 32, items[2] = {t, 1000 + t}, sum;
  __shared__ Room<cub::WarpStore<int, 2, cub::WARP_STORE_STRIPED>> storing;
  cub::WarpStore<int, 2, cub::WARP_STORE_STRIPED>(storing.warps[warp]).Store(Numbers + 64 * warp, items);
  __syncthreads();
  __shared__ Room<cub::WarpLoad<int, 2>> loading;
  cub::WarpLoad<int, 2>(loading.warps[warp]).Load(Numbers + 64 * warp, items);
  SHOW(items[1]);
  __shared__ Room<cub::WarpExchange<int, 2>> exchanging;
  cub::WarpExchange<int, 2>(exchanging.warps[warp]).BlockedToStriped(items, items);
  SHOW(items[1]);
  cub::LoadDirectWarpStriped(t, Numbers, items, 100, -1);
  SHOW(items[1]);
  __shared__ Room<SCAN<int>> scanning;
  SCAN<int>(scanning.warps[warp]).InclusiveSum(t, sum);
  SHOW(sum);
}

__global__ void reduce() {
  __shared__ Room<cub::WarpReduce<int>> room;
  int sum = cub::WarpReduce<int>(room.warps[threadIdx.x / 32]).Sum(threadIdx.x);
  SHOW(threadIdx.x % 32 ? 0 : sum);
  SHOW(WarpReduce<int>(1));
}

int main() {
  run<<<1, 64>>>();
  reduce<<<1, 64>>>();
  printDigests();
}

// CUB's loads and stores that transpose by warps also work in a block of half a wavefront.
// RUN: same-when-ported %s %t
#include "show.cuh"
#include <cub/block/block_load.cuh>
#include <cub/block/block_store.cuh>

__device__ int Numbers[128];

template <int Threads> __global__ void run() {
  typedef cub::BlockStore<int, Threads, 2, cub::BLOCK_STORE_WARP_TRANSPOSE> BlockStore;
  typedef cub::BlockLoad<int, Threads, 2, cub::BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED> BlockLoad;
  __shared__ typename BlockStore::TempStorage storing;
  __shared__ typename BlockLoad::TempStorage loading;
  int t = threadIdx.x, items[2] = {t, 1000 + t};
  BlockStore(storing).Store(Numbers, items);
  __syncthreads();
  SHOW(Numbers[t]);
  BlockLoad(loading).Load(Numbers + 1, items, 2 * Threads - 1, -1);
  SHOW(items[1]);
}

int main() {
  run<32><<<1, 32>>>();
  run<64><<<1, 64>>>();
  printDigests();
}

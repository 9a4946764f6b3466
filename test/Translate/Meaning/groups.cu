// The collectives of cooperative groups, on every kind of group. Sums of floats
// and an operation that does not commute show the order of their steps.
// RUN: same-when-ported %s %t

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
#include <cuda/atomic>

namespace cg = cooperative_groups;
constexpr int Threads = 256, Kinds = 7, Results = 16;

template <typename Group> __device__ void collect(const Group &G, int Id, unsigned *Out) {
  __shared__ int Cells[Threads][3];
  int T = threadIdx.x, *Own = Cells[Id];
  float X = 1.0f / (T * 37 % 101 + 1);
  auto Mix = [](unsigned A, unsigned B) { return A * 3 + B; };
  cg::this_thread_block().sync();
  cg::invoke_one(G, [&](int Start) { Own[0] = Own[1] = Start; }, 5);
  G.sync();
  *Out++ = __float_as_uint(cg::reduce(G, X, cg::plus<float>()));
  *Out++ = __float_as_uint(cg::inclusive_scan(G, X));
  *Out++ = __float_as_uint(cg::exclusive_scan(G, X));
  *Out++ = cg::inclusive_scan(G, unsigned(T), Mix);
  *Out++ = cg::exclusive_scan(G, unsigned(T), Mix);
  *Out++ = cg::reduce(G, T * 37 % 101, cg::less<int>());
  *Out++ = G.any(T == 70) + 2 * G.all(T < 200);
  *Out++ = G.shfl(T, G.size() - 1);
  *Out++ = G.thread_rank() + 1000 * G.size();
  *Out++ = G.meta_group_rank() + 1000 * G.meta_group_size();
  *Out++ = cg::invoke_one_broadcast(G, [&] { return Id + 7; });
  cuda::atomic_ref<int, cuda::thread_scope_block> Sum(Own[0]), Most(Own[1]);
  *Out++ = cg::exclusive_scan_update(G, Sum, T);
  G.sync();
  *Out++ = cg::inclusive_scan_update(G, Sum, T % 3, cg::plus<int>());
  cg::reduce_update_async(G, Most, T, cg::greater<int>());
  cg::reduce_store_async(G, Own + 2, T, cg::bit_xor<int>());
  G.sync();
  *Out++ = Own[0], *Out++ = Own[1], *Out++ = Own[2];
}

__global__ void run(unsigned (*All)[Kinds][Results]) {
  __shared__ cg::block_tile_memory<Threads> Scratch;
  cg::thread_block Block = cg::this_thread_block(Scratch);
  int T = threadIdx.x;
  auto Warp = cg::tiled_partition<32>(Block);
  cg::thread_block_tile<128> Half = cg::tiled_partition<128>(Block);
  collect(cg::tiled_partition<8>(Warp), T / 8, All[T][0]);
  collect(cg::tiled_partition<32>(Half), T / 32, All[T][1]);
  collect(cg::labeled_partition(Warp, 5 - T % 3), T / 32 * 3 + T % 3, All[T][2]);
  collect(cg::binary_partition(Warp, T % 2), T / 32 * 2 + T % 2, All[T][3]);
  collect(Half, T / 128, All[T][4]);
  collect(cg::tiled_partition<64>(Half), T / 64, All[T][5]);
  collect(cg::tiled_partition<Threads>(Block), 0, All[T][6]);

  __shared__ unsigned Copy[Results];
  Block.barrier_wait(Block.barrier_arrive());
  cg::memcpy_async(Block, Copy, +Results, All[9][0], 20);
  cg::wait(Block);
  All[T][6][8] += Copy[T % Results];
}

int main() {
  unsigned(*All)[Kinds][Results];
  cudaMallocManaged(&All, Threads * sizeof *All);
  run<<<1, Threads>>>(All);
  cudaDeviceSynchronize();
  for (int Kind = 0; Kind < Kinds; ++Kind)
    for (int Result = 0; Result < Results; ++Result) {
      unsigned Sum = 0;
      for (int T = 0; T < Threads; ++T)
        Sum = Sum * 31 + All[T][Kind][Result];
      printf("%d.%d: %x\n", Kind, Result, Sum);
    }
  cudaFree(All);
}

// Every collective, against what its definition says of each lane.
//
// RUN: gpuport run --werror --target=mi300x %s | FileCheck -DLANES=64 %s
// RUN: gpuport run --werror --target=rx7900 %s | FileCheck -DLANES=32 %s
// RUN: gpuport run --no-check --target=mi300x %s | FileCheck -DLANES=64 %s
// CHECK: {{^}}[[LANES]] lanes, 0 wrong of {{[1-9][0-9][0-9][0-9]+$}}

#define HIP_ENABLE_WARP_SYNC_BUILTINS
#include <hip/hip_runtime.h>

#include <cstdio>
#include <hip/hip_cooperative_groups.h>

namespace cg = cooperative_groups;

using Mask = unsigned long long;

constexpr int Threads = 128;

__device__ int Checks, Wrong;

__device__ void expect(int Line, long long Actual, long long Wanted) {
  atomicAdd(&Checks, 1);
  if (Actual != Wanted && atomicAdd(&Wrong, 1) < 20)
    printf("line %d, thread %d: %llx, not %llx\n", Line, threadIdx.x, Actual,
           Wanted);
}
#define EXPECT(...) expect(__LINE__, __VA_ARGS__)

__device__ int valueOf(int Lane) { return 100 + Lane; }

__device__ Mask lanesWhere(bool (*Test)(int)) {
  Mask Lanes = 0;
  for (int Lane = 0; Lane < warpSize; ++Lane)
    Lanes |= Mask(Test(Lane)) << Lane;
  return Lanes;
}

extern "C" __device__ int __ockl_wfred_add_i32(int);
extern "C" __device__ int __ockl_wfscan_add_i32(int, bool);

__device__ void shuffles(int L, int X) {
  EXPECT(__lane_id(), L);
  EXPECT(__shfl(X, 3), valueOf(3));
  EXPECT(__shfl(X, 9, 8), valueOf(L / 8 * 8 + 1));
  EXPECT(__shfl_up(X, 5), valueOf(L < 5 ? L : L - 5));
  EXPECT(__shfl_down(double(X), 3, 16), valueOf(L % 16 < 13 ? L + 3 : L));
  EXPECT(__shfl_xor(X, 17), valueOf(L ^ 17));
  EXPECT(__shfl_down_sync(~0ull, X, 16),
         valueOf(L + 16 < warpSize ? L + 16 : L));
  EXPECT(__hip_ds_permute(4 * (L + 1), X),
         valueOf((L + warpSize - 1) % warpSize));
  EXPECT(__builtin_amdgcn_readlane(X, 7), valueOf(7));
  EXPECT(__builtin_amdgcn_ds_swizzle(X, 0x041f), valueOf(L ^ 1));
  EXPECT(__builtin_amdgcn_ds_swizzle(X, 0x801b), valueOf(L ^ 3));
  EXPECT(__ockl_wfred_add_i32(L), warpSize * (warpSize - 1) / 2);
  EXPECT(__ockl_wfscan_add_i32(L, true), L * (L + 1) / 2);
}

#define DPP(Control, Rows, Banks, Zeroes)                                      \
  __builtin_amdgcn_update_dpp(-1, X, Control, Rows, Banks, Zeroes)

__device__ void dataParallel(int L, int X) {
  EXPECT(DPP(0xb1, 15, 15, false), valueOf(L ^ 1));
  EXPECT(DPP(0x102, 15, 15, false), L % 16 < 14 ? valueOf(L + 2) : -1);
  EXPECT(DPP(0x111, 15, 15, true), L % 16 ? valueOf(L - 1) : 0);
  EXPECT(DPP(0x123, 15, 15, false), valueOf(L / 16 * 16 + (L + 13) % 16));
  EXPECT(DPP(0x140, 5, 3, false), L & 24 ? -1 : valueOf(L ^ 15));
#ifdef __GFX9__
  EXPECT(DPP(0x138, 15, 15, false), L ? valueOf(L - 1) : -1);
  EXPECT(DPP(0x142, 10, 15, false), L & 16 ? valueOf(L / 16 * 16 - 1) : -1);
  EXPECT(DPP(0x143, 12, 15, false), L < 32 ? -1 : valueOf(31));
#elif defined(__GFX11__)
  EXPECT(DPP(0x165, 15, 15, false), valueOf(L ^ 5));
  EXPECT(
      __builtin_amdgcn_permlanex16(0, X, 0x76543210, 0xfedcba98, false, false),
      valueOf(L ^ 16));
  EXPECT(
      __builtin_amdgcn_permlane16(0, X, 0x22222222, 0x22222222, false, false),
      valueOf(L / 16 * 16 + 2));
  EXPECT(__builtin_amdgcn_mov_dpp8(X, 001234567), valueOf(L ^ 7));
#endif
}

__device__ void votes(int L, int X) {
  Mask Thirds = lanesWhere([](int Lane) { return Lane % 3 == 0; });
  Mask Odd = lanesWhere([](int Lane) { return Lane % 2 == 1; });
  EXPECT(__ballot(L % 3 == 0), Thirds);
  EXPECT(__any(L == 31) + 2 * __all(L < 32), warpSize == 32 ? 3 : 1);
  EXPECT(__match_any(L % 2) >> (L % 2) & 15, 5);
  EXPECT(__syncthreads_count(threadIdx.x < 70 ? 5 : 0), 70);
  EXPECT(__syncthreads_and(threadIdx.x != 99) +
             2 * __syncthreads_or(threadIdx.x == 99),
         2);
  if (L % 2) {
    EXPECT(__activemask(), Odd);
    EXPECT(__ballot_sync(Odd, L % 3 == 0), Odd & Thirds);
    EXPECT(__builtin_amdgcn_readfirstlane(X), valueOf(1));
    EXPECT(__shfl(X, 0), 0);
    EXPECT(__ockl_activelane_u32(), L / 2);
  } else {
    EXPECT(__activemask(), Odd >> 1);
  }
  for (int Turn = 0; Turn <= L % 4; ++Turn)
    EXPECT(__popcll(__ballot(true)), warpSize / 4 * (4 - Turn));
  EXPECT(__popcll(__activemask()), warpSize);
}

__device__ void groups(int L, int X) {
  __shared__ int Exchange[Threads];
  auto Tile = cg::tiled_partition<8>(cg::this_thread_block());
  EXPECT(Tile.shfl_down(X, 1), valueOf(L % 8 < 7 ? L + 1 : L));
  EXPECT(Tile.meta_group_rank(), threadIdx.x / 8);
  Exchange[threadIdx.x] = X;
  Tile.sync();
  EXPECT(Exchange[threadIdx.x ^ 7], valueOf(L ^ 7));
  if (L % 4 == 1) {
    cg::coalesced_group Active = cg::coalesced_threads();
    EXPECT(Active.size() * 100 + Active.thread_rank(),
           warpSize / 4 * 100 + L / 4);
    EXPECT(Active.shfl(X, 2), valueOf(9));
  }
}

__global__ void collectives() {
  int L = threadIdx.x % warpSize;
  shuffles(L, valueOf(L));
  dataParallel(L, valueOf(L));
  votes(L, valueOf(L));
  groups(L, valueOf(L));
}

__device__ int Ranks[3 * Threads];

__global__ void wholeGrid() {
  cg::grid_group Grid = cg::this_grid();
  int *Boxed = new int(Grid.thread_rank());
  Ranks[Grid.thread_rank()] = *Boxed;
  delete Boxed;
  Grid.sync();
  int Other = (Grid.thread_rank() + Threads) % Grid.size();
  EXPECT(Ranks[Other] + Grid.is_valid(), Other + 1);
}

__global__ void summary() {
  printf("%d lanes, %d wrong of %d\n", int(warpSize), Wrong, Checks);
}

int main() {
  collectives<<<1, Threads>>>();
  (void)hipLaunchCooperativeKernel((void *)wholeGrid, 3, Threads, nullptr, 0,
                                   nullptr);
  summary<<<1, 1>>>();
  return hipDeviceSynchronize();
}

// RUN: gpuport run %s | diff %S/Inputs/warp.out -
// RUN: gpuport run --no-check %s | diff %S/Inputs/warp.out -

#include "Inputs/Differential.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

constexpr u32 Full = ~0u;

#define SHUFFLE(Op)                                                            \
  ASM(Op,                                                                      \
      "{ .reg .pred p; .reg .b32 t; " Op                                       \
      " t|p, %1, %2, %3, -1; selp.b32 %0, t, 7, p; }",                         \
      r, IN(r, 0), IN(n, 1), IN(r, 2))
#define REGISTER(Name) ASM(Name, "mov.u32 %0, %%" Name ";", r, )

// clang-format off
__device__ void wholeWarps(const Operands &X, Recorder &Put) {
  u32 A = X.r[0], N = X.n[0], Width = 1 << Put.Set / 32 % 6;
  bool Vote = X.r[2] & (Put.Set / 32 % 3 ? 1 : 0) || Put.Set / 32 % 6 == 3;
  SHUFFLE("shfl.sync.up.b32") SHUFFLE("shfl.sync.down.b32")
  SHUFFLE("shfl.sync.bfly.b32") SHUFFLE("shfl.sync.idx.b32")
  EXPR(__shfl_sync(Full, A, N, Width)) EXPR(__shfl_sync(Full, X.d[0], -int(N)))
  EXPR(__shfl_up_sync(Full, X.f[0], N, Width)) EXPR(__shfl_down_sync(Full, X.l[0], N, Width))
  EXPR(__shfl_xor_sync(Full, A, N, Width))
  EXPR(__ballot_sync(Full, Vote)) EXPR(__all_sync(Full, Vote)) EXPR(__any_sync(Full, Vote))
  EXPR(__uni_sync(Full, Vote)) EXPR(__match_any_sync(Full, N % 5))
  EXPR(__match_any_sync(Full, X.l[2]))
  int Same;
  EXPR(__match_all_sync(Full, X.r[1], &Same)) EXPR(Same)
  EXPR(__reduce_add_sync(Full, A)) EXPR(__reduce_min_sync(Full, A))
  EXPR(__reduce_max_sync(Full, A)) EXPR(__reduce_min_sync(Full, int(A)))
  EXPR(__reduce_max_sync(Full, int(A))) EXPR(__reduce_and_sync(Full, X.r[1] | N))
  EXPR(__reduce_or_sync(Full, N)) EXPR(__reduce_xor_sync(Full, A))
  ASM("elect", "{ .reg .pred p; .reg .b32 t; elect.sync t|p, -1; selp.b32 %0, 99, t, p; }", r, )
  EXPR(__syncthreads_count(Vote)) EXPR(__syncthreads_and(X.r[1] != 7))
  EXPR(__syncthreads_or(X.r[1] == 7))
  ASM("bar.red", "{ .reg .pred p; setp.lt.u32 p, %1, 9; bar.sync 1, 128;"
      "bar.red.popc.u32 %0, 2, !p; }", r, IN(n, 0))
  REGISTER("laneid") REGISTER("lanemask_eq") REGISTER("lanemask_lt") REGISTER("lanemask_le")
  REGISTER("lanemask_gt") REGISTER("lanemask_ge") REGISTER("tid.x") REGISTER("ntid.y")
  REGISTER("ctaid.x") REGISTER("nctaid.x") REGISTER("dynamic_smem_size")
}

__device__ void divergentWarps(const Operands &X, Recorder &Put) {
  u32 A = X.r[0], Peers = __match_any_sync(Full, X.n[2] % 3);
  EXPR(__reduce_add_sync(Peers, A)) EXPR(__ballot_sync(Peers, A & 1))
  EXPR(__shfl_sync(Peers, A, __ffs(Peers) - 1))
  u32 FromEitherBranch = X.r[2] & 1 ? __shfl_xor_sync(Full, A * 3, 1) + 1
                                    : __shfl_xor_sync(Full, A ^ 5, 1) * 7;
  EXPR(FromEitherBranch)
  u32 UnevenLoop = 0, Left = __ballot_sync(Full, X.n[2] % 7);
  for (u32 Turns = X.n[2] % 7; Turns; Left = __ballot_sync(Left, --Turns))
    UnevenLoop = UnevenLoop * 31 + __reduce_xor_sync(Left, A);
  __syncwarp();
  EXPR(UnevenLoop)
}

__device__ void groups(const Operands &X, Recorder &Put) {
  int A = X.r[0];
  cg::thread_block Block = cg::this_thread_block();
  auto Warp = cg::tiled_partition<32>(Block);
  auto Four = cg::tiled_partition<4>(Warp);
  auto Two = cg::tiled_partition<64>(Block);
  EXPR(cg::reduce(Warp, A, cg::less<int>())) EXPR(cg::reduce(Warp, X.f[2], cg::plus<float>()))
  EXPR(cg::reduce(Four, X.l[0], cg::bit_xor<u64>())) EXPR(cg::exclusive_scan(Warp, u32(A)))
  EXPR(cg::inclusive_scan(Four, A, cg::greater<int>())) EXPR(Four.shfl_up(A, 1))
  EXPR(Four.ballot(A & 1)) EXPR(Four.match_any(A & 1)) EXPR(Four.meta_group_rank())
  EXPR(cg::reduce(Two, u32(A), cg::plus<u32>())) EXPR(cg::inclusive_scan(Two, u32(A)))
  EXPR(Two.shfl(A, 40)) EXPR(Two.any(A == 7))
  auto Labelled = cg::labeled_partition(Warp, X.n[2] % 4);
  EXPR(Labelled.size()) EXPR(Labelled.thread_rank()) EXPR(Labelled.shfl(A, 0))
  EXPR(Labelled.shfl_down(A, 1)) EXPR(cg::reduce(Labelled, X.l[0], cg::plus<u64>()))
  EXPR(cg::inclusive_scan(Labelled, u32(A)))
  auto Binary = cg::binary_partition(Warp, X.r[2] & 2);
  EXPR(Binary.ballot(A & 1)) EXPR(cg::tiled_partition(Block, 8).thread_rank())
}

#define ATOMIC(Kind, ...)                                                      \
  { auto *P = reinterpret_cast<decltype(Kind) *>(Memory); *P = Kind;           \
    Put("old of " #__VA_ARGS__, __VA_ARGS__); Put(#__VA_ARGS__, *P); }

__device__ void atomics(const Operands &X, Recorder &Put, u64 *Memory) {
  u32 A = X.r[0], B = X.r[1];
  int S = A, T = B;
  u64 L = X.l[0], M = X.l[1];
  // Atomic sums are not modelled for subnormals and NaNs.
  float F = S * 0.3f, G = T * 0.7f;
  double D = X.d[0];
  u16 H = X.h[0];
  ATOMIC(A, atomicInc(P, B)) ATOMIC(A, atomicDec(P, B)) ATOMIC(A, atomicSub(P, B))
  ATOMIC(S, atomicMin(P, T)) ATOMIC(A, atomicMax(P, B)) ATOMIC(A, atomicCAS(P, B, 5))
  ATOMIC(A, atomicMin_block(P, B)) ATOMIC(S, atomicMax_system(P, T))
  ATOMIC(A, atomicInc_block(P, B)) ATOMIC(L, atomicCAS_system(P, M, 5))
  ATOMIC(L, atomicMax(P, M)) ATOMIC(L, atomicXor_block(P, M)) ATOMIC(L, atomicExch(P, M))
  ATOMIC(F, atomicAdd(P, G)) ATOMIC(D, atomicAdd(P, X.d[1]))
  ATOMIC(H, atomicCAS(P, X.h[1], u16(5)))
}

#define MEMORY(Op, Text, D, ...)                                               \
  ASM(Op, "{ .reg .b32 a, b; .reg .b16 h; st.u64 [%1], %2; st.u64 [%1+8], %3;" Text "}", \
      D, "l"(Memory), IN(l, 0), IN(l, 1) __VA_ARGS__ : "memory")

__device__ void memory(const Operands &X, Recorder &Put, u64 *Memory) {
  MEMORY("ld.s8", "ld.global.s8 %0, [%1+3];", r)
  MEMORY("ld.u16", "ld.relaxed.gpu.u16 %0, [%1+10];", r)
  MEMORY("ld.v4", "ld.global.cg.v4.u32 {_, a, _, b}, [%1]; mov.b64 %0, {b, a};", l)
  MEMORY("st.v2", "mov.b64 {a, b}, %3; st.global.v2.u32 [%1], {b, a}; membar.gl;"
         "ld.acquire.sys.u64 %0, [%1];", l)
  MEMORY("atom.min", "atom.acq_rel.cta.min.s64 %0, [%1], %3; ld.u64 %0, [%1];", l)
  MEMORY("red.and", "red.release.gpu.and.b64 [%1], %3; fence.sc.gpu; ld.u64 %0, [%1];", l)
  MEMORY("atom.f16x2", "st.u32 [%1], %4; atom.add.noftz.f16x2 a, [%1], %5; ld.u32 %0, [%1];",
         r, , "r"(X.hh[0] & 0xbfffbfff), "r"(X.hh[1] & 0xbfffbfff))
  MEMORY("atom.v2", "st.v2.f32 [%1], {%4, %5}; atom.global.add.v2.f32 {a, b}, [%1], {%5, %5};"
         "ld.u64 %0, [%1];", l, , "f"(X.n[0] * 0.3f), "f"(X.n[1] * 0.7f))
  MEMORY("atom.bf16", "atom.add.noftz.bf16 h, [%1], %4; ld.u32 %0, [%1];", r, , IN(b, 0))
} // clang-format on

__device__ ulonglong2 Scratch[Sets];
__constant__ int Constant;

__device__ __noinline__ int spaceOf(const void *P) {
  return __isGlobal(P) | __isShared(P) << 1 | __isConstant(P) << 2 |
         __isLocal(P) << 3;
}

__device__ void exercise(const Operands &X, Recorder &Put) {
  __shared__ u64 Shared[128];
  wholeWarps(X, Put);
  divergentWarps(X, Put);
  groups(X, Put);
  atomics(X, Put, &Scratch[Put.Set].x);
  atomics(X, Put, &Shared[threadIdx.x]);
  memory(X, Put, &Scratch[Put.Set].x);
  const void *Pointers[] = {Scratch, Shared, &Constant, &Put};
  Put("address spaces", spaceOf(Pointers[X.n[0] % 4]));
  ASM("shared address", "ld.shared.u32 %0, [%1+4];", r,
      "r"(u32(__cvta_generic_to_shared(&Shared[threadIdx.x]))) : "memory")
}

// RUN: gpuport run %s | diff %S/Inputs/matrix.out -
// RUN: gpuport run --no-check %s | diff %S/Inputs/matrix.out -

#include "Inputs/Differential.h"

#include <cuda_bf16.h>
#include <mma.h>

using namespace nvcuda::wmma;

// Each warp's matrices. The random operands are mostly moderate, and the warps
// with edge values give infinities and NaNs.
struct Matrices {
  alignas(32) char A[2048], B[2048], C[2048];
};

__device__ Matrices AllMatrices[Sets / 32];

template <typename T> __device__ T element(const Operands &X, int N);
template <> __device__ half element(const Operands &X, int N) {
  return __ushort_as_half(X.h[N % 3] & (N % 5 ? 0xcfff : 0xbfff));
}
template <> __device__ __nv_bfloat16 element(const Operands &X, int N) {
  return __float2bfloat16(__half2float(element<half>(X, N)));
}
template <> __device__ float element(const Operands &X, int N) {
  return __half2float(element<half>(X, N)) * 1.0001f;
}
template <> __device__ double element(const Operands &X, int N) {
  return element<float>(X, N) / 3.0;
}
template <> __device__ int element(const Operands &X, int N) {
  return X.r[N % 3];
}
template <> __device__ signed char element(const Operands &X, int N) {
  return X.r[N % 3] >> N;
}
template <> __device__ unsigned char element(const Operands &X, int N) {
  return X.r[N % 3] >> N;
}

template <typename T>
__device__ T *fill(char *Memory, const Operands &X, int Count, int Salt) {
  T *Elements = reinterpret_cast<T *>(Memory);
  for (int N = 0; N < Count / 32; ++N)
    Elements[N * 32 + (threadIdx.x * (2 * N + 1) + Salt) % 32] =
        element<T>(X, N + Salt);
  return Elements;
}

template <typename T>
__device__ u64 hashOf(const T *Elements, int Count, int Step = 1) {
  u64 Hash = 0;
  for (int N = 0; N < Count; ++N) {
    u64 Bits = 0;
    if (Elements[N * Step] == Elements[N * Step])
      memcpy(&Bits, &Elements[N * Step], sizeof(T));
    Hash = Hash * 0x100000001b3 ^ Bits;
  }
  return Hash;
}

template <int M, int N, int K, typename Factor, typename Sum, typename LayoutA,
          typename LayoutB, typename Stored = Factor>
__device__ __noinline__ void product(const char *Name, const Operands &X,
                                     Recorder &Put) {
  Matrices &Own = AllMatrices[Put.Set / 32];
  constexpr bool RowsA = std::is_same_v<LayoutA, row_major>;
  constexpr bool RowsB = std::is_same_v<LayoutB, row_major>;
  __syncwarp();
  Stored *A = fill<Stored>(Own.A, X, M * K, 0),
         *B = fill<Stored>(Own.B, X, K * N, 1);
  Sum *C = fill<Sum>(Own.C, X, M * N, 2);
  __syncwarp();
  fragment<matrix_a, M, N, K, Factor, LayoutA> Left;
  fragment<matrix_b, M, N, K, Factor, LayoutB> Right;
  fragment<accumulator, M, N, K, Sum> Total;
  load_matrix_sync(Left, A, RowsA ? K : M);
  load_matrix_sync(Right, B, RowsB ? N : K);
  load_matrix_sync(Total, C, N, mem_row_major);
  if (M == N) {
    Put("  fragment of A", hashOf(Left.x, Left.num_elements));
    Put("  fragment of B", hashOf(Right.x, Right.num_elements));
    Put("  fragment of C", hashOf(Total.x, Total.num_elements));
  }
  mma_sync(Total, Left, Right, Total);
  store_matrix_sync(C, Total, M, mem_col_major);
  __syncwarp();
  Put(Name, hashOf(C + threadIdx.x % 32, M * N / 32, 32));
}

#define PRODUCT(...) product<__VA_ARGS__>(#__VA_ARGS__, X, Put);

__device__ void instructions(const Operands &X, Recorder &Put) {
  u32 Tame = Put.Set % 256 < 128 ? ~0u : 0xcfffcfff, D[4];
  u32 A = X.hh[0] & Tame, B = X.hh[1] & Tame, C = X.hh[2] & Tame;
#define MMA(Op, Constraint, Addend)                                            \
  {                                                                            \
    auto W = Addend[0], Y = Addend[1], Z = Addend[2], V = Addend[0];           \
    asm volatile("mma.sync.aligned." Op " {%0, %1, %2, %3}, {%4, %5, %6, %4}," \
                 "{%6, %5}, {%0, %1, %2, %3};"                                 \
                 : Constraint(W), Constraint(Y), Constraint(Z), Constraint(V)  \
                 : "r"(A), "r"(B), "r"(C));                                    \
    Put(Op, W), Put(Op, Y), Put(Op, Z), Put(Op, V);                            \
  }
  MMA("m16n8k16.row.col.f32.f16.f16.f32", "+f", X.f)
  MMA("m16n8k16.row.col.f32.bf16.bf16.f32", "+f", X.f)
  MMA("m16n8k8.row.col.f32.tf32.tf32.f32", "+f", X.f)
  MMA("m16n8k32.row.col.s32.s8.u8.s32", "+r", X.r)
  MMA("m16n8k32.row.col.satfinite.s32.s8.s8.s32", "+r", X.r)
  asm volatile("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0, %1}, "
               "{%2, %3}, {%4}, {%3, %2};"
               : "=r"(D[0]), "=r"(D[1])
               : "r"(A), "r"(B), "r"(C));
  Put("m16n8k8.f16", D[0]), Put("m16n8k8.f16", D[1]);

  __shared__ uint4 Rows[128];
  Rows[threadIdx.x] = {X.r[0], X.r[1], X.r[2], X.hh[0]};
  __syncwarp();
  u32 Row = __cvta_generic_to_shared(&Rows[threadIdx.x ^ 5]);
  asm volatile(
      "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
      : "=r"(D[0]), "=r"(D[1]), "=r"(D[2]), "=r"(D[3])
      : "r"(Row)
      : "memory");
  Put("ldmatrix.x4", hashOf(D, 4));
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
               : "=r"(D[0]), "=r"(D[1])
               : "r"(Row)
               : "memory");
  Put("ldmatrix.x2.trans", hashOf(D, 2));
}

__device__ void exercise(const Operands &X, Recorder &Put) {
  PRODUCT(16, 16, 16, half, float, row_major, col_major)
  PRODUCT(16, 16, 16, half, half, col_major, row_major)
  PRODUCT(32, 8, 16, half, float, row_major, row_major)
  PRODUCT(8, 32, 16, half, half, col_major, col_major)
  PRODUCT(16, 16, 16, __nv_bfloat16, float, row_major, row_major)
  PRODUCT(8, 32, 16, __nv_bfloat16, float, row_major, col_major)
  PRODUCT(16, 16, 16, signed char, int, row_major, col_major)
  PRODUCT(32, 8, 16, unsigned char, int, col_major, row_major)
  PRODUCT(16, 16, 8, precision::tf32, float, row_major, col_major, float)
  PRODUCT(8, 8, 4, double, double, row_major, col_major)
  instructions(X, Put);
}

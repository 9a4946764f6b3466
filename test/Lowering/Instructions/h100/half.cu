// RUN: gpuport run %s | diff %S/Inputs/half.out -
// RUN: gpuport run --no-check %s | diff %S/Inputs/half.out -

#include "Inputs/Differential.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#define HALVES(Form, Op)                                                       \
  Form(Op ".f16", h)                                                           \
  Form(Op ".f16x2", hh)
#define ALL(Form, Op)                                                          \
  HALVES(Form, Op)                                                             \
  Form(Op ".bf16", b)                                                          \
  Form(Op ".bf16x2", bb)

// clang-format off
__device__ void instructions(const Operands &X, Recorder &Put) {
  ALL(BINARY, "add.rn") ALL(BINARY, "sub.rn") ALL(BINARY, "mul.rn")
  ALL(TERNARY, "fma.rn") ALL(TERNARY, "fma.rn.relu") HALVES(TERNARY, "fma.rn.sat")
  HALVES(TERNARY, "fma.rn.ftz") HALVES(BINARY, "add.sat") HALVES(BINARY, "mul.rn.ftz")
  ALL(BINARY, "min") ALL(BINARY, "max") ALL(BINARY, "max.NaN")
  ALL(UNARY, "abs") ALL(UNARY, "neg")
  ASM("set.lt.f16.f16", "set.lt.f16.f16 %0, %1, %2; add.f16 %0, %0, %0;", h, IN(h, 0), IN(h, 1))
  BINARY("set.geu.f16x2.f16x2", hh)
  BINARY("set.eq.u32.f16x2", hh) BINARY("set.gt.bf16x2.bf16x2", bb)
  ASM("setp.f16x2", "{ .reg .pred p, q; setp.le.f16x2 p|q, %1, %2;"
      "selp.u32 %0, 1, 0, p; @q add.u32 %0, %0, 2; }", r, IN(hh, 0), IN(hh, 1))
}

template <typename T> __device__ __noinline__ T productPlus(T A, T B, T C) { return A * B + C; }

template <typename T, typename Pair, typename Bits, typename PairBits>
__device__ void functions(const Bits *One, const PairBits *Two, Recorder &Put) {
  T A, B, C;
  Pair P, Q, R;
  memcpy(&A, One, 2), memcpy(&B, One + 1, 2), memcpy(&C, One + 2, 2);
  memcpy(&P, Two, 4), memcpy(&Q, Two + 1, 4), memcpy(&R, Two + 2, 4);
  EXPR(__hadd_rn(A, B)) EXPR(__hsub_sat(A, B)) EXPR(__hmul_rn(A, B)) EXPR(__hfma(A, B, C))
  EXPR(__hfma_relu(A, B, C)) EXPR(__hdiv(A, B)) EXPR(__hneg(A)) EXPR(__habs(A))
  EXPR(productPlus(A, B, C)) EXPR(productPlus(P, R, Q))
  EXPR(__hmax(A, B)) EXPR(__hmin_nan(A, B)) EXPR(__hlt(A, B)) EXPR(__hgeu(A, B))
  EXPR(__hisnan(A)) EXPR(__hisinf(A)) EXPR(hfloor(A)) EXPR(hceil(A)) EXPR(hrint(A))
  EXPR(htrunc(A)) EXPR(hsqrt(A)) EXPR(hrsqrt(A)) EXPR(hrcp(A)) EXPR(hexp(A))
  EXPR(hexp2(A)) EXPR(hexp10(A)) EXPR(hlog(A)) EXPR(hlog2(A)) EXPR(hlog10(A))
  EXPR(hsin(A)) EXPR(hcos(A)) EXPR(float(A)) EXPR(int(A)) EXPR(u64(A))
  EXPR(__hadd2_rn(P, Q)) EXPR(__hmul2_sat(P, Q)) EXPR(__hfma2(P, Q, R)) EXPR(__h2div(P, Q))
  EXPR(__hcmadd(P, Q, R)) EXPR(__hneg2(P)) EXPR(__hmin2(P, Q)) EXPR(__hgt2(P, Q))
  EXPR(__hle2_mask(P, Q)) EXPR(__hbeq2(P, Q)) EXPR(__hisnan2(P)) EXPR(h2exp(P))
  EXPR(h2log(P)) EXPR(h2sqrt(P)) EXPR(h2sin(P)) EXPR(h2floor(P))
  EXPR(__lowhigh2highlow(P)) EXPR(__high2float(P))
}

__device__ void exercise(const Operands &X, Recorder &Put) {
  instructions(X, Put);
  functions<__half, __half2>(X.h, X.hh, Put);
  functions<__nv_bfloat16, __nv_bfloat162>(X.b, X.bb, Put);
  float F = X.f[0], G = X.f[1];
  EXPR(__float2half(F)) EXPR(__float2half_rd(F)) EXPR(__double2half(X.d[0]))
  EXPR(__floats2half2_rn(F, G)) EXPR(__int2half_rz(X.r[0])) EXPR(__float2bfloat16(F))
  EXPR(__float2bfloat16_ru(F)) EXPR(__double2bfloat16(X.d[0]))
  EXPR(__floats2bfloat162_rn(F, G)) EXPR(__ll2bfloat16_rn(X.l[0]))
  EXPR(float(__nv_fp8_e4m3(F))) EXPR(float(__nv_fp8_e5m2(F)))
}
// clang-format on

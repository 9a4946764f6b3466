// RUN: gpuport run %s > %t
// RUN: %S/Inputs/ulps.py %S/Inputs/approximate.out %t | diff %S/Inputs/approximate.ulps -

#define PRINTS_OWN_RESULTS
#include "Inputs/Differential.h"

// clang-format off
__device__ void exercise(const Operands &X, Recorder &Put) {
  UNARY("ex2.approx.f32", f) UNARY("ex2.approx.ftz.f32", f) UNARY("lg2.approx.f32", f)
  UNARY("rcp.approx.f32", f) UNARY("rcp.approx.ftz.f32", f) UNARY("sqrt.approx.f32", f)
  UNARY("rsqrt.approx.f32", f) UNARY("tanh.approx.f32", f)
  UNARY("sin.approx.f32", f) UNARY("cos.approx.f32", f)
  BINARY("div.approx.f32", f) BINARY("div.full.f32", f)
  UNARY("rcp.approx.ftz.f64", d) UNARY("rsqrt.approx.ftz.f64", d) UNARY("rsqrt.approx.f64", d)
  UNARY("ex2.approx.f16", h) UNARY("tanh.approx.f16", h)
  UNARY("ex2.approx.ftz.bf16", b) UNARY("tanh.approx.bf16", b)
  float A = X.f[0], B = X.f[1];
  double D = X.d[0], E = X.d[1];
  EXPR(expf(A)) EXPR(exp2f(A)) EXPR(exp10f(A)) EXPR(expm1f(A)) EXPR(powf(A, B))
  EXPR(tanf(A)) EXPR(asinf(A)) EXPR(acosf(A)) EXPR(atanf(A)) EXPR(atan2f(A, B))
  EXPR(sinhf(A)) EXPR(coshf(A)) EXPR(tanhf(A)) EXPR(asinhf(A)) EXPR(erff(A))
  EXPR(erfcf(A)) EXPR(erfinvf(A)) EXPR(tgammaf(A)) EXPR(cbrtf(A)) EXPR(hypotf(A, B))
  EXPR(rsqrtf(A)) EXPR(normcdff(A)) EXPR(__expf(A)) EXPR(__fdividef(A, B))
  EXPR(log(D)) EXPR(pow(D, E)) EXPR(tan(D)) EXPR(asin(D)) EXPR(atan2(D, E))
  EXPR(tanh(D)) EXPR(erf(D)) EXPR(cbrt(D)) EXPR(rsqrt(D)) EXPR(hypot(D, E))
}
// clang-format on

static void printResults(const char *Name, const u64 *Values) {
  printf("%s:", Name);
  for (int Set = 0; Set < Edges; ++Set)
    printf(" %llx", Values[Set * 7 % Edges * Edges + Set]);
  for (int Set = Sets - 480; Set < Sets; ++Set)
    printf(" %llx", Values[Set]);
  printf("\n");
}

// REQUIRES: cuda-13

// RUN: gpuport run %s | diff %S/Inputs/conversion.out -
// RUN: gpuport run --no-check %s | diff %S/Inputs/conversion.out -

#include "Inputs/Differential.h"

#define ROUNDED(Types, D, A)                                                   \
  PTX1("cvt.rn" Types, D, A)                                                   \
  PTX1("cvt.rz" Types, D, A)                                                   \
  PTX1("cvt.rm" Types, D, A)                                                   \
  PTX1("cvt.rp" Types, D, A)
#define INTEGRAL(Types, D, A)                                                  \
  PTX1("cvt.rni" Types, D, A)                                                  \
  PTX1("cvt.rzi" Types, D, A)                                                  \
  PTX1("cvt.rmi" Types, D, A)                                                  \
  PTX1("cvt.rpi" Types, D, A)
#define WITH_INTEGERS(Float, Kind)                                             \
  INTEGRAL(".s32" Float, r, Kind)                                              \
  INTEGRAL(".u64" Float, l, Kind)                                              \
  PTX1("cvt.rzi.u32" Float, r, Kind)                                           \
  PTX1("cvt.rni.s64" Float, l, Kind)                                           \
  PTX1("cvt.rzi.s16" Float, s, Kind)                                           \
  PTX1("cvt.rpi.u16" Float, s, Kind)                                           \
  ROUNDED(Float ".s32", Kind, r)                                               \
  ROUNDED(Float ".u32", Kind, r)                                               \
  ROUNDED(Float ".s64", Kind, l)                                               \
  ROUNDED(Float ".u64", Kind, l)                                               \
  ROUNDED(Float ".s16", Kind, s)                                               \
  INTEGRAL(Float Float, Kind, Kind)
#define EACH_SUFFIX(Name, X)                                                   \
  Put(#Name "rn", Name##rn(X));                                                \
  Put(#Name "rz", Name##rz(X));                                                \
  Put(#Name "rd", Name##rd(X));                                                \
  Put(#Name "ru", Name##ru(X));

// clang-format off
__device__ void instructions(const Operands &X, Recorder &Put) {
  WITH_INTEGERS(".f32", f) WITH_INTEGERS(".f64", d)
  WITH_INTEGERS(".f16", h) WITH_INTEGERS(".bf16", b)
  PTX1("cvt.rzi.s8.f32", r, f) PTX1("cvt.rni.sat.u8.f32", r, f)
  PTX1("cvt.rpi.ftz.s32.f32", r, f) UNARY("cvt.sat.f32.f32", f)
  UNARY("cvt.ftz.f32.f32", f) UNARY("cvt.sat.f64.f64", d)
  ROUNDED(".f32.f64", f, d) ROUNDED(".ftz.f32.f64", f, d) ROUNDED(".f16.f32", h, f)
  ROUNDED(".f16.f64", h, d) ROUNDED(".bf16.f32", b, f) ROUNDED(".bf16.f64", b, d)
  PTX1("cvt.f64.f32", d, f) PTX1("cvt.ftz.f64.f32", d, f) PTX1("cvt.f32.f16", f, h)
  PTX1("cvt.f64.f16", d, h) PTX1("cvt.f32.bf16", f, b)
  PTX1("cvt.rn.bf16.f16", b, h) PTX1("cvt.rn.f16.bf16", h, b)
  PTX1("cvt.rn.relu.f16.f32", h, f) PTX1("cvt.rn.satfinite.f16.f32", h, f)
  PTX2("cvt.rn.f16x2.f32", hh, f, f) PTX2("cvt.rz.bf16x2.f32", bb, f, f)
  PTX2("cvt.rn.relu.bf16x2.f32", bb, f, f)
  PTX1("cvt.rna.tf32.f32", r, f) PTX1("cvt.rn.tf32.f32", r, f) PTX1("cvt.rz.tf32.f32", r, f)
  PTX2("cvt.rn.satfinite.e4m3x2.f32", s, f, f) PTX2("cvt.rn.satfinite.e5m2x2.f32", s, f, f)
  PTX1("cvt.rn.satfinite.e4m3x2.f16x2", s, hh) PTX1("cvt.rn.f16x2.e4m3x2", hh, s)
  PTX1("cvt.rn.f16x2.e5m2x2", hh, s)
  PTX1("cvt.s64.s32", l, r) PTX1("cvt.u64.s16", l, s) PTX1("cvt.s32.u16", r, s)
  PTX1("cvt.s32.s8", r, r) PTX1("cvt.u16.u64", s, l) PTX1("cvt.s8.s32", r, r)
  PTX1("cvt.sat.s8.s32", r, r) PTX1("cvt.sat.u8.s32", r, r) PTX1("cvt.sat.s32.u32", r, r)
  PTX1("cvt.sat.u32.s64", r, l) PTX1("cvt.sat.u64.s32", l, r)
}

__device__ void expressions(const Operands &X, Recorder &Put) {
  float F = X.f[0];
  double D = X.d[0];
  EXPR(int(F)) EXPR(u32(F)) EXPR((long long)F) EXPR(u64(F)) EXPR(short(F)) EXPR(u16(F))
  EXPR((signed char)F) EXPR((unsigned char)F) EXPR(int(D)) EXPR(u32(D))
  EXPR((long long)D) EXPR(u64(D)) EXPR(short(D)) EXPR((unsigned char)D)
  EXPR(float(D)) EXPR(double(F)) EXPR(float(X.l[0])) EXPR(double(X.l[0]))
  EACH_SUFFIX(__float2int_, F) EACH_SUFFIX(__float2uint_, F) EACH_SUFFIX(__float2ll_, F)
  EACH_SUFFIX(__float2ull_, F) EACH_SUFFIX(__double2int_, D) EACH_SUFFIX(__double2uint_, D)
  EACH_SUFFIX(__double2ll_, D) EACH_SUFFIX(__double2ull_, D) EACH_SUFFIX(__double2float_, D)
  EACH_SUFFIX(__int2float_, X.r[0]) EACH_SUFFIX(__uint2float_, X.r[0])
  EACH_SUFFIX(__ll2float_, X.l[0]) EACH_SUFFIX(__ull2float_, X.l[0])
  EACH_SUFFIX(__ll2double_, X.l[0]) EACH_SUFFIX(__ull2double_, X.l[0])
  EXPR(__int2double_rn(X.r[0])) EXPR(__uint2double_rn(X.r[0])) EXPR(__double2hiint(D))
  EXPR(__double2loint(D)) EXPR(__hiloint2double(X.r[0], X.r[1]))
}
// clang-format on

__device__ void exercise(const Operands &X, Recorder &Put) {
  instructions(X, Put);
  expressions(X, Put);
}

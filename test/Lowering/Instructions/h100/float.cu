// RUN: gpuport run %s | diff %S/Inputs/float.out -
// RUN: gpuport run --no-check %s | diff %S/Inputs/float.out -

#include "Inputs/Differential.h"

#define EACH_MODE(Form, Op, Rest, Kind)                                        \
  Form(Op ".rn" Rest, Kind)                                                    \
  Form(Op ".rz" Rest, Kind)                                                    \
  Form(Op ".rm" Rest, Kind)                                                    \
  Form(Op ".rp" Rest, Kind)
#define ROUNDED(Form, Op)                                                      \
  EACH_MODE(Form, Op, ".f32", f)                                               \
  EACH_MODE(Form, Op, ".ftz.f32", f)                                           \
  EACH_MODE(Form, Op, ".f64", d)
#define PLAIN(Form, Op)                                                        \
  Form(Op ".f32", f)                                                           \
  Form(Op ".ftz.f32", f)                                                       \
  Form(Op ".f64", d)
#define COMPARE(Op)                                                            \
  PTX2("set." Op ".u32.f32", r, f, f)                                          \
  PTX2("set." Op ".f32.f64", f, d, d)
#define TEST(Op)                                                               \
  ASM(Op, "{ .reg .pred p; " Op " p, %1; selp.u32 %0, 1, 0, p; }", r, IN(f, 0))
#define EACH_SUFFIX(Name, ...)                                                 \
  Put(#Name "rn", Name##rn(__VA_ARGS__));                                      \
  Put(#Name "rz", Name##rz(__VA_ARGS__));                                      \
  Put(#Name "rd", Name##rd(__VA_ARGS__));                                      \
  Put(#Name "ru", Name##ru(__VA_ARGS__));

// clang-format off
__device__ void instructions(const Operands &X, Recorder &Put) {
  ROUNDED(BINARY, "add") ROUNDED(BINARY, "sub") ROUNDED(BINARY, "mul")
  ROUNDED(TERNARY, "fma") ROUNDED(BINARY, "div") ROUNDED(UNARY, "rcp")
  ROUNDED(UNARY, "sqrt")
  BINARY("add.sat.f32", f) BINARY("mul.rz.sat.f32", f) TERNARY("fma.rn.sat.f32", f)
  TERNARY("mad.rn.f32", f)
  PLAIN(BINARY, "min") PLAIN(BINARY, "max") BINARY("min.NaN.f32", f)
  BINARY("max.NaN.f32", f) BINARY("max.xorsign.abs.f32", f)
  PLAIN(UNARY, "abs") PLAIN(UNARY, "neg")
  BINARY("copysign.f32", f) BINARY("copysign.f64", d)
  COMPARE("eq") COMPARE("ne") COMPARE("lt") COMPARE("le") COMPARE("gt") COMPARE("ge")
  COMPARE("equ") COMPARE("neu") COMPARE("ltu") COMPARE("leu") COMPARE("gtu")
  COMPARE("geu") COMPARE("num") COMPARE("nan") PTX2("set.eq.ftz.s32.f32", r, f, f)
  TEST("testp.finite.f32") TEST("testp.infinite.f32") TEST("testp.number.f32")
  TEST("testp.notanumber.f32") TEST("testp.normal.f32") TEST("testp.subnormal.f32")
  PTX3("slct.u32.f32", r, r, r, f) PTX3("slct.ftz.u32.f32", r, r, r, f)
  ASM("literals", "fma.rn.f32 %0, %1, 0f40490FDB, -1.5e-1;", f, IN(f, 0))
  ASM("double literals", "fma.rn.f64 %0, %1, 0d400921FB54442D18, 0.1;", d, IN(d, 0))
}

// Each is called through a pointer, so that the compilers fuse it by itself.
#define FUSED(Name, ...)                                                       \
  template <typename T> __device__ T Name(T A, T B, T C) { return __VA_ARGS__; }
FUSED(productPlus, A * B + C) FUSED(plusProduct, C + A * B)
FUSED(productMinus, A * B - C) FUSED(minusProduct, C - A * B)
FUSED(twoProducts, A * B + C * A) FUSED(productsApart, A * A - B * C)
FUSED(threeProducts, A * A + B * B + C * C) FUSED(negatedProduct, -(A * B) + C)
FUSED(sharedProduct, (A * B + C) / (A * B)) FUSED(roundedProduct, __fmul_rn(A, B) + C)
FUSED(twoSums, (A * B + C) / (A * B - B)) FUSED(crossedProducts, (A * B + C * C) / (A * B - C * C))
FUSED(sharedFirst, (A * B + B) / (A * B + C * C)) FUSED(roundedSum, __fadd_rn(A * B, C)) FUSED(horner, (A * C + B) * C + A)
#define CALL(Name, T, ...) { T (*volatile Function)(T, T, T) = Name<T>; Put(#Name " " #T, Function(__VA_ARGS__)); }
#define BOTH(Name) CALL(Name, float, A, B, C) CALL(Name, double, D, E, F)

__device__ void expressions(const Operands &X, Recorder &Put) {
  float A = X.f[0], B = X.f[1], C = X.f[2];
  double D = X.d[0], E = X.d[1], F = X.d[2];
  BOTH(productPlus) BOTH(plusProduct) BOTH(productMinus) BOTH(minusProduct)
  BOTH(twoProducts) BOTH(productsApart) BOTH(threeProducts) BOTH(negatedProduct)
  BOTH(sharedProduct) BOTH(horner) BOTH(twoSums) BOTH(crossedProducts)
  BOTH(sharedFirst)
  EXPR(roundedProduct(A, B, C)) EXPR(roundedSum(A, B, C))
  EXPR(A + B) EXPR(A * B) EXPR(A / B) EXPR(D / E) EXPR(sqrtf(A)) EXPR(sqrt(D))
  EACH_SUFFIX(__fadd_, A, B) EACH_SUFFIX(__fsub_, A, B) EACH_SUFFIX(__fmul_, A, B)
  EACH_SUFFIX(__fdiv_, A, B) EACH_SUFFIX(__fmaf_, A, B, C) EACH_SUFFIX(__frcp_, A)
  EACH_SUFFIX(__fsqrt_, A) EACH_SUFFIX(__dadd_, D, E) EACH_SUFFIX(__dsub_, D, E)
  EACH_SUFFIX(__dmul_, D, E) EACH_SUFFIX(__ddiv_, D, E) EACH_SUFFIX(__fma_, D, E, F)
  EACH_SUFFIX(__drcp_, D) EACH_SUFFIX(__dsqrt_, D)
  EXPR(__frsqrt_rn(A)) EXPR(__saturatef(A)) EXPR(fminf(A, B)) EXPR(fmax(D, E))
  EXPR(floorf(A)) EXPR(ceilf(A)) EXPR(truncf(A)) EXPR(rintf(A)) EXPR(roundf(A))
  EXPR(nearbyintf(A)) EXPR(floor(D)) EXPR(ceil(D)) EXPR(trunc(D)) EXPR(rint(D))
  EXPR(round(D)) EXPR(llroundf(A)) EXPR(llrint(D)) EXPR(fmodf(A, B)) EXPR(fmod(D, E))
  EXPR(remainderf(A, B)) EXPR(fdimf(A, B)) EXPR(nextafterf(A, B)) EXPR(ilogbf(A))
  EXPR(ldexpf(A, X.n[1])) EXPR(ldexp(D, X.r[1])) EXPR(copysignf(A, B))
  EXPR(sinf(A)) EXPR(cosf(A)) EXPR(sinpif(A)) EXPR(logf(A)) EXPR(log2f(A))
  EXPR(nanf("")) EXPR(__double_as_longlong(nan(""))) EXPR(log10f(A)) EXPR(log1pf(A))
  EXPR(sin(D)) EXPR(cos(D)) EXPR(exp(D)) EXPR(exp2(D)) EXPR(expm1(D))
}
// clang-format on

__device__ void exercise(const Operands &X, Recorder &Put) {
  instructions(X, Put);
  expressions(X, Put);
}

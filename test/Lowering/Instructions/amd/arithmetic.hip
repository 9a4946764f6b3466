// AMD's maths library on the modelled instructions, against the host's in a
// wider type, and the results that AMD's instruction manuals define.
//
// RUN: gpuport run --werror --target=mi300x %s | FileCheck --check-prefixes=CHECK,GFX942 --match-full-lines %s
// RUN: gpuport run --no-check --target=rx7900 %s | FileCheck --match-full-lines %s

#include <hip/hip_runtime.h>

#include <cmath>
#include <cstdio>
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>
#include <hiprand/hiprand_kernel.h>
#include <limits>

constexpr int Count = 512;

template <typename T, typename Function>
__global__ void apply(T *Values, Function F) {
  Values[threadIdx.x] = F(Values[threadIdx.x]);
}

/// Prints the name of a function that is more than four ulp out anywhere.
template <typename T, typename Function>
void measure(const char *Name, double Least, double Greatest, Function F,
             long double (*Exact)(long double)) {
  auto ArgumentOf = [&](int I) {
    return T(Least * std::pow(Greatest / Least, I / (Count - 1.0)));
  };
  T *Values;
  (void)hipMallocManaged(&Values, Count * sizeof(T));
  for (int I = 0; I < Count; ++I)
    Values[I] = ArgumentOf(I);
  apply<<<1, Count>>>(Values, F);
  (void)hipDeviceSynchronize();
  for (int I = 0; I < Count; ++I) {
    long double Wanted = Exact(ArgumentOf(I));
    if (!(fabsl(Values[I] - Wanted) <=
          4 * fabsl(Wanted) * std::numeric_limits<T>::epsilon())) {
      printf("%s(%a) is %a\n", Name, ArgumentOf(I), Values[I]);
      break;
    }
  }
  (void)hipFree(Values);
}

#define MEASURE(T, Name, Least, Greatest)                                      \
  measure<T>(                                                                  \
      #Name, Least, Greatest, [] __device__(T X) { return Name(X); }, Name##l)
#define BOTH(...) MEASURE(float, __VA_ARGS__), MEASURE(double, __VA_ARGS__)

__global__ void defined(float One, float Tiny, int Zero, unsigned Bytes) {
  float Third = One / 3, Huge = One * 1e20f;
  // CHECK: start
  // CHECK-NEXT: shifts 2 -4 8589934592
  printf("shifts %d %d %lld\n", 1 << (33 + Zero), -8 >> (33 + Zero),
         1LL << (97 + Zero));
  // CHECK-NEXT: casts 2147483647 0 0 4294967295
  printf("casts %d %u %d %u\n", int(Huge), unsigned(-Huge),
         int(Zero / float(Zero)), unsigned(Huge));
  // CHECK-NEXT: overflowing quotient -2147483648
  printf("overflowing quotient %d\n", (INT_MIN + Zero) / (Zero - 1));
  // CHECK-NEXT: fused 2.98023e-08
  printf("fused %g\n", Third * 3 - One);
  // CHECK-NEXT: directed 0x1.000002p+0 0x1.fffffep-1 0x1.0000000000001p+0
  printf("directed %a %a %a\n", __ocml_add_rtp_f32(One, Tiny),
         __ocml_sub_rtn_f32(One, Tiny), __ocml_add_rtp_f64(One, Tiny));
  // CHECK-NEXT: narrow 3555 3554 3eab 2.71875
  __half Half = __float2half(Third);
  printf("narrow %x %x %x %g\n", __half_as_ushort(Half),
         __half_as_ushort(__hfma(Half, __half(One), __half(-0x1p-12f))),
         __bfloat16_as_ushort(__float2bfloat16(Third)),
         __half2float(hexp(__half(One))));
  // CHECK-NEXT: packed 235 7f 5 1
  printf("packed %x %x %d %g\n",
         __builtin_amdgcn_sad_u8(Bytes, 0x01010101, 0x39),
         __builtin_amdgcn_ubfe(Bytes, 8, 8),
         amd_mixed_dot(char4(1, 2, 3, 4), char4(Zero - 1, 1, 0, 1), 0, false),
         __builtin_amdgcn_fmed3f(Huge, One, Tiny));
  // CHECK-NEXT: fast 0.8415 2.7183 1.0986 0.3333
  printf("fast %.4f %.4f %.4f %.4f\n", __sinf(One), __expf(One),
         __logf(3 * One), __fdividef(One, 3));
#ifdef __gfx942__
  // GFX942-NEXT: bytes 8033 0.34375
  int Pair = __builtin_amdgcn_cvt_pk_fp8_f32(Third, Huge, 0, false);
  printf("bytes %x %g\n", Pair, __builtin_amdgcn_cvt_f32_fp8(Pair, 0));
#endif
  // The known answer of Philox4x32-10 for a zero key and counter.
  // CHECK-NEXT: random 6627e8d5 e169c58d
  hiprandStatePhilox4_32_10_t State;
  hiprand_init(Zero, 0, 0, &State);
  uint4 Random = hiprand4(&State);
  printf("random %x %x\n", Random.x, Random.y);
  // CHECK-NEXT: [  ab] [x] 1099511627776 50% (null)
  printf("[%*s] [%c] %zu 50%% %s\n", 4, "ab", 'x', size_t{1} << 40,
         (const char *)size_t(Zero));
}

int main() {
  printf("start\n");
  BOTH(sin, 1e-6, 1e30), BOTH(cos, 1e-6, 1e30), BOTH(tan, 1e-3, 1e6);
  MEASURE(double, sin, 1e30, 1e308);
  BOTH(exp, 1e-6, 80), BOTH(exp2, -1e-6, -120), BOTH(expm1, 1e-9, 50);
  BOTH(log, 1e-40, 1e30), BOTH(log2, 1e-30, 1e30), BOTH(log10, 1e-30, 1e30);
  BOTH(sqrt, 1e-40, 1e30), BOTH(cbrt, 1e-30, 1e30), BOTH(asin, 1e-6, 0.999);
  BOTH(atan, 1e-6, 1e6), BOTH(tanh, 1e-6, 20), BOTH(erf, 1e-6, 5);
  defined<<<1, 1>>>(1, 1e-30f, 0, 0x00807fff);
  return hipDeviceSynchronize();
}

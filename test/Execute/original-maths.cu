// With NVIDIA's maths, a port gives the original's bits, and a wrong one does not.
//
// RUN: %{as-hip}
// RUN: rm -rf %t && gpuport run %s %{portable} > %t.original
// RUN: build-variants %t mi300x %t.hip %{portable}
// RUN: %t/original-maths > %t.same && diff %t.original %t.same
// RUN: %t/plain > %t.plain && not diff %t.original %t.plain > /dev/null
//
// RUN: build-variants %t/wrong rx7900 %t.hip %{portable} -DWRONG
// RUN: %t/wrong/original-maths > %t.wrong
// RUN: not diff %t.original %t.wrong | FileCheck %s --implicit-check-not='>'
// CHECK: > fast
// CHECK: > narrow
// CHECK: > other

#include "portable.h"
#include <cstring>
#ifdef __HIP__
#include <hip/hip_fp16.h>
#else
#include <cuda_fp16.h>
#endif

constexpr int Count = 512;

template <class Function> __global__ void map(Function f, double *out) {
  int i = threadIdx.x;
  // Small, ordinary and huge arguments, of both signs.
  double x = (i - Count / 2 + 0.37) / 64;
  out[i] = f(i % 16 == 0 ? ldexp(x, i / 4 - 20) : x);
}

template <class Function> void show(const char *name, Function f) {
  double *out;
  API(MallocManaged)(&out, Count * sizeof *out);
  map<<<1, Count>>>(f, out);
  API(DeviceSynchronize)();
  unsigned long long digest = 0;
  for (int i = 0; i < Count; ++i) {
    unsigned long long bits = 0;
    if (out[i] == out[i])
      memcpy(&bits, &out[i], sizeof bits);
    digest = (digest ^ bits ^ bits >> 32) * 0x9e3779b97f4a7c15;
  }
  printf("%s %llx\n", name, digest);
  API(Free)(out);
}

#define FLOAT(NAME, E) show(NAME, [] __device__(float x) { return E; })
#define DOUBLE(NAME, E) show(NAME, [] __device__(double x) { return E; })
#define BOTH(F) FLOAT(#F "f", 1 + F##f(x)); DOUBLE(#F, 1 + F(x))

int main() {
#ifdef WRONG
  FLOAT("fast", __expf(x));
  DOUBLE("narrow", erff(x));
  FLOAT("other", log2f(x) * 0.69314718f);
#else
  FLOAT("fast", expf(x));
  DOUBLE("narrow", erf(x));
  FLOAT("other", logf(x));
#endif
  BOTH(erf); BOTH(exp); BOTH(log); BOTH(sin); BOTH(tan); BOTH(rsqrt); BOTH(cbrt); BOTH(tgamma);
  FLOAT("powf", powf(x, 1.7f) + std::pow(1.3f, x));
  DOUBLE("pow", pow(x, 1.7) + pow(x, 5));
  FLOAT("overloads", std::exp(x) - tanh(x) * atan2(x, 2.f));
  FLOAT("sincosf", ({ float s, c; sincosf(x, &s, &c); s - c; }));
  FLOAT("intrinsics", __expf(x) + __logf(x) * __sinf(x) + __powf(x, x) + __fdividef(3, x));
  FLOAT("unfused", __fadd_rn(__fmul_rn(x, x), -1) + sqrtf(x) / 3);
  FLOAT("fusing", ({ float p = x * 1.1f; (p - x) / p; }));
  FLOAT("half", __half2float(__float2half(expf(__half2float(__float2half(x))))));
}

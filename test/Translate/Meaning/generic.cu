// Text whose types depend on a template, a macro or a typedef.
// The expected output was recorded on an H100, with nvcc 13.0.
// RUN: same-when-ported %s %t
// RUN: diff %t/h100.out %S/Inputs/generic.h100.txt

#include "show.cuh"
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <type_traits>

#define BOTH __host__ __device__
#define ROOT(x) rsqrt(x)
#define UNIT(Type) Type{1}
typedef float real;

struct Sample { float value = 9, weight = 1; };

template <typename T> BOTH int widths(T x) {
  return sizeof(rsqrt(x)) * 100 + sizeof(exp10(x)) * 10 + sizeof(sinpi(x));
}
template <typename A, typename B> __device__ auto raised(A a, B b) { return std::pow(a, b); }

template <typename T> struct Box { T value; };
template <typename T> struct Holder {
  T first{2}, second;
  BOTH Holder(float x) : second{x} {}
};
template <typename T> __device__ T returned(float x) { return {x}; }
template <typename T> __device__ void braces(float x) {
  T direct{x}, assigned, zero = {0}, row[2] = {{x}, {2}};
  const T copied = {x};
  assigned = {x};
  Box<T> box = {x};
  SHOW(T{x}); SHOW(T{1}); SHOW(direct); SHOW(copied); SHOW(assigned); SHOW(zero); SHOW(row[1]);
  SHOW(box); SHOW(Holder<T>(x)); SHOW(returned<T>(x));
}

template <typename V> using IfVector = std::enable_if_t<std::is_class<V>::value, decltype(V::y)>;
template <typename V, typename = IfVector<V>> BOTH V operator*(V a, V b) {
  return V{a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}
template <typename V, typename = IfVector<V>> BOTH V operator+(const V &a, float real) {
  return V{a.x + real, a.y};
}
template <typename S> BOTH float2 &operator-=(float2 &a, S real) { a.x -= real; return a; }
template <typename V, typename = IfVector<V>> BOTH V operator-(V a) { return V{a.x, -a.y}; }
template <typename T> __device__ T polynomial(T z) { return -(z * z) + 1; }

template <typename To, typename From> __device__ To converted(From value) { return value; }
template <typename H> __device__ void narrowed(H h) {
  SHOW((unsigned char)h); SHOW(short(h)); SHOW(static_cast<unsigned>(h)); SHOW(converted<signed char>(h));
  SHOW(converted<float>(h)); SHOW(converted<H>(h)); SHOW(converted<long long>(h));
}
template <typename T> __device__ bool differ(T a, T b) { return a != b; }

__global__ void run() {
  real x = threadIdx.x + 0.5f;
  SHOW(widths(x)); SHOW(widths(2.0)); SHOW(sizeof(ROOT(x))); SHOW(sizeof(ROOT(2.0))); SHOW(sizeof(rcbrt(x)));
  SHOW(sizeof(raised(x, 2))); SHOW(sizeof(raised(x, x)));
  braces<float>(x); braces<float2>(x); braces<double4>(x); braces<Sample>(x);
  SHOW(UNIT(int2)); SHOW(UNIT(int3)); SHOW(UNIT(int));

  float2 z = {x, 2};
  double2 w = {x, 3};
  SHOW(z * z); SHOW(w * w + 1); SHOW(z -= 1); SHOW(-w);
  SHOW(polynomial(z)); SHOW(polynomial(w)); SHOW(polynomial(x));

  narrowed(__half(x * 9000 - 20000)); narrowed(__nv_bfloat16(x * 9000 - 20000));
  SHOW(converted<unsigned char>(int(x) * 100));
  SHOW(differ(__floats2half2_rn(x, 1), __floats2half2_rn(0.5f, 2))); SHOW(differ(x, 0.5f));
}

int main() {
  run<<<1, 8>>>();
  printDigests();
  printf("%d %d %g\n", widths(1.0f), widths(1.0), ROOT(real(4)));
}

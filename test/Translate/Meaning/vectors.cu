// Vectors' initializers and operators, narrowing, and min and max on the host.
// RUN: same-when-ported %s %t

#include "show.cuh"

#define BOTH inline __host__ __device__
#define PAIR(x) {x}

// These do what HIP's do.
BOTH void operator+=(float3 &a, const float3 &b) { a.x += b.x; a.y += b.y; a.z += b.z; }
BOTH float3 operator/(float3 a, float3 b) { return make_float3(a.x / b.x, a.y / b.y, a.z / b.z); }
// These do not.
BOTH float2 operator*(float2 a, const float2 &b) {
  return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}
BOTH float2 &operator*=(float2 &a, float2 b) { return a = a * b; }
BOTH float2 operator+(float2 a, float real) { return make_float2(a.x + real, a.y); }
BOTH float4 operator-(float4 a) { return make_float4(-a.x, -a.y, -a.z, a.w); }
BOTH bool operator==(int2 a, int2 b) { return a.x == b.x; }
BOTH int2 operator/(int2 a, int2 b) { return make_int2(a.x / b.y, a.y / b.x); }

template <typename T> __device__ T twice(T v) { v += v; return v; }
template <typename T> __device__ T squared(T v) { T product = {0}; product = v * v; return product; }
template <typename T> struct Box { T value; };
template <typename T> BOTH Box<T> boxed(double v) { return {v}; }
template <typename T> T larger(T a, T b) { return max(a, b); }

struct Counted { int n; __device__ Counted() : n(1) {} };
struct Body { float4 position; int id; };
__constant__ int2 Steps[3] = {1, 2, 3, 4, 5};

__global__ void run() {
  int t = threadIdx.x;
  float x = t + 0.5f;
  SHOW(float4{x}); SHOW(int3{t, 2}); SHOW(uchar4{}); SHOW(Steps[t % 3]);
  float4 zero = {0}, named = {.y = x, .w = 2};
  double2 fromMacro = PAIR(x);
  int1 one = {t};
  Body body = {x, 2};
  SHOW(zero); SHOW(named); SHOW(fromMacro); SHOW(one); SHOW(body.position);

  float3 p = {x, 1, 2};
  float2 z = {x, 2};
  SHOW(twice(p) / p); SHOW(twice(t)); SHOW(z * z * z); SHOW(z *= z); SHOW(z + 1);
  SHOW(squared(z)); SHOW(squared(x)); SHOW(-named); SHOW(int2{t, 1} == int2{3, 2});
  SHOW(int2{t, 9} / int2{2, 3}); SHOW(boxed<int>(x).value + boxed<float>(x).value);

  __shared__ Counted slots[8];
  slots[t].n = t;
  SHOW(slots[t].n);

  uint3 block = blockDim, self = threadIdx;
  dim3 again = self;
  SHOW(block.x + again.x);
}

int main() {
  size_t threads = 8;
  run<<<1, dim3{threads}>>>();
  printDigests();
  size_t big = size_t(5) << 32;
  printf("%zu %g %u %g %zu\n", min(big, big + 1), max(1.5, 2.5f), max(-1, 1u), larger(0.5, 0.25),
         larger(big, threads));
  printf("%.6f %.6f %.6f %.6f %.6f\n", rsqrt(2.0), sinpi(0.75), erfinv(0.3), normcdfinv(0.975),
         rcbrtf(8));
}

// Spellings that only nvcc accepts, with any white space and through macros.
// The expected output was recorded on an H100, with nvcc 13.0.
// RUN: same-when-ported %s %t
// RUN: diff %t/h100.out %S/Inputs/dialect.h100.txt

#include "show.cuh"

#ifdef __CUDA_ARCH__
#define ANYWHERE __host__ __device__
#define ON_DEVICE __device__
#define SCALE 2
#else
#define ANYWHERE
#define ON_DEVICE
#define SCALE 3
#endif
#define INLINE inline ANYWHERE
#define SHAPE {4,2}
#define SHARED(Type, name) __shared__ Type name
#define SMEM __shared__
#define LAUNCH(kernel, ...) kernel<<<__VA_ARGS__>>>()

ANYWHERE int scaled(int n) { return n * SCALE; }
ON_DEVICE int doubled(int n) { return 2 * n; }
struct Step { INLINE int operator()(int n) const { return n + 1; } };
#if defined(__CUDA_ARCH__)
__host__ __device__
#endif
int tripled(int n) { return 3 * n; }

template <class T> __device__ T cube(T v) { return v * v * v; }
template int cube<int>(int);template float
cube(float);
namespace inner {
template <class T, int N> __host__ __device__ T times(T v) { return v * N; }
}
template int inner::times<int, (3 > 2) + 1>(int);
template <class T> __global__ void cubes() { SHOW(cube<T>(threadIdx.x + 8 * threadIdx.y) + inner::times<int, 2>(1)); }
template __global__ void cubes<int>();

struct Span {
  int low = 1, high = 2;
};
struct Wider : Span {};
typedef Span Alias;

template <class T> __device__ int exchanged(int t) {
  __shared__ T one, many[8];
  many[t].low = t;
  if (t == 0) one.low = 50;
  __syncthreads();
  return one.low + many[7 - t].low;
}
struct Plain { int low; };

__global__ void shared() {
  int t = threadIdx.x;
  __shared__ Alias
      first,second , *pointer, row[8];
  static __shared__	Wider	wide;
  SHARED(Span, fromMacro);
  SMEM alignas(16) float quad[8];
  __shared__
  alignas(double) alignas(32) char bytes[8];
  row[t].low = quad[t] = bytes[t] = t;
  if (t == 0) first.low = 10, second.low = 20, wide.low = 30, fromMacro.low = 40, pointer = &second;
  __syncthreads();
  SHOW(first.low + pointer->low + wide.low + fromMacro.low + row[7 - t].low + sizeof first);
  SHOW(reinterpret_cast<float4 *>(quad)[t / 4].y + bytes[7 - t] + size_t(bytes) % 32);
  SHOW(exchanged<Span>(t) + exchanged<Plain>(t));
}

__global__ void shapes() {
  if (threadIdx.y == blockDim.y - 1 && blockIdx.x + 1 == gridDim.x && blockIdx.y + 1 == gridDim.y)
    SHOW(gridDim.y * 100 + blockDim.y * 10 + scaled(1) + doubled(1) + tripled(1) + Step()(1));
}

int main() {
  unsigned rows = 3;
  shapes<<<{2,rows},{4,2}>>>();
  shapes<<< {1}, SHAPE, 0 >>>();
  LAUNCH(shapes, 2, {4, 3});
  cubes<int><<<1, {8}>>>();
  shared<<<1, 8>>>();
  printDigests();
  printf("%d %d\n", scaled(5), tripled(5));
}

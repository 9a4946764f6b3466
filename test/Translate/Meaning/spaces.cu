// __host__ and __device__ on only some declarations of a function.
// The expected output was recorded on an H100, with nvcc 13.0.
// RUN: same-when-ported %s %t
// RUN: diff %t/h100.out %S/Inputs/spaces.h100.txt

#include <cstdio>

#define INLINE static inline
#define DEFINE(name, value) int name() { return value; }

struct Counter {
  __host__ __device__ Counter(int start);
  __device__ int next();
  int peek() const;
  __device__ friend int operator+(Counter a, Counter b);
  int value;
};
Counter::Counter(int start) : value(start) {}
int Counter::next() { return ++value; }
__host__ __device__ int Counter::peek() const { return value; }
int operator+(Counter a, Counter b) { return a.value + b.value; }

template <class T> struct Box {
  __device__ T twice();
  T value;
};
template <class T> T Box<T>::twice() { return 2 * value; }
template <> char Box<char>::twice() { return 3 * value; }

namespace maths {
template <class T> __device__ T square(T x);
__device__ int cube(int x);
} // namespace maths
template <class T> T maths::square(T x) { return x * x; }
template <> float maths::square<float>(float x) { return -x * x; }
int maths::cube(int x) { return x * x * x; }

INLINE int late(int x);
INLINE int late(int x);
INLINE __device__ int late(int x) { return x + 1; }
static float late(float x) { return x - 1; }

__host__ __device__ int both();
__device__ int both() { return 11; }
__device__ int made();
DEFINE(made, 12)
__device__ constexpr int fixed();
constexpr int fixed() { return 13; }
extern "C" __device__ int plain();
extern "C" int plain() { return 14; }

__global__ void first(int one);
template <int N> __global__ void second(int) {}
template <> void second<1>(int one) { printf("%d %d %d %d %d\n", late(one), both(), made(), fixed(), plain()); }

int main(int argc, char **) {
  first<<<1, 1>>>(argc);
  cudaDeviceSynchronize();
  second<1><<<1, 1>>>(argc);
  cudaDeviceSynchronize();
  printf("%d %g %d\n", Counter(5).peek(), late(3.f), both());
}

__global__ void first(int one) {
  Counter c(one);
  c.next();
  printf("%d %d %d %d %d %g %d\n", c.peek(), c + c, Box<int>{4}.twice(), Box<char>{4}.twice(), maths::square(3),
         maths::square(3.f), maths::cube(2));
}

// Edits in a macro go where they suit each of its uses.
// RUN: same-when-ported %s %t
#include <cstdio>
#include <cuda_fp16.h>

#define SHOW(value) printf("%d\n", int(value))
#define CAST(T, value) ((T)(value))
#define INSTANTIATE(T) template T cube<T>(T);
#define ALIGNED(bytes) alignas(bytes)
#define LIKE(T) alignas(T)

template <class T> __device__ T cube(T value) { return value * value * value; }
INSTANTIATE(int)
INSTANTIATE(float)

struct ALIGNED(32) Wide { char byte; };
struct LIKE(double) Narrow { char byte; };

__global__ void show(half large) {
  __shared__ ALIGNED(64) char row[4];
  __shared__ LIKE(Wide) char column[4];
  SHOW(size_t(row) % 64 + size_t(column) % 32 + sizeof(Wide) + sizeof(Narrow));
  SHOW(CAST(unsigned char, large));
  SHOW(CAST(unsigned char, 300));
  SHOW(cube(3));
}

int main() {
  show<<<1, 1>>>(half(300.f));
  cudaDeviceSynchronize();
}

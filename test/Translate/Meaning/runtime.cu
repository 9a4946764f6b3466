// Errors that must outlive later calls, names that collide, macros that HIP does
// not define, and calls with other signatures.
// RUN: same-when-ported %s %t

#define N 16
#define T float
#include <cuda_runtime.h>
#include <cinttypes>
#include <cstdio>

#define CALL(name, ...) cuda##name(__VA_ARGS__)
#define TRACE(call) printf("%s gives %d\n", #call, call)
#define JOIN(a, b) a##b

const unsigned MASK1 = 3;
struct uchar { int low; };
static int hipFree(int x) { return x + 1; }
__managed__ int total;
__constant__ T weight;

__device__ T atomicMax(T *cell, T value) { return atomicAdd(cell, value); }

template <int A, int B> constexpr int Product = A * B;

template <int A, int B>
__global__ void __launch_bounds__(Product<A, B>, 2) add(const __grid_constant__ int step, T *cells) {
  register int bonus = 0;
#if __CUDA_ARCH__ < 350
  bonus += 1;
#elif __CUDA_ARCH__ / 100 >= 7 && CUDART_VERSION >= 9000 && __CUDACC_VER_MAJOR__ > 8
  bonus += 2;
#endif
#ifdef __CUDACC__
  bonus += 4;
#endif
  atomicAdd_block(&total, step + bonus + MASK1);
  atomicMax(cells, weight);
  atomicMax(&total, 0);
}

__global__ void nothing() {}

static void report(const char *when) {
  printf("%s: %d\n", when, cudaGetLastError() != cudaSuccess);
}

int main() {
  T *cells, one = 1;
  cudaError_t cudaError = CALL(MallocManaged, &cells, N * sizeof(T));
  CALL(Memset, cells, 0, N * sizeof(T));
  JOIN(cuda, DeviceProp) device;
  CALL(GetDeviceProperties, &device, 0);
  cudaMemcpyToSymbolAsync(weight, &one, sizeof one);
  cudaMemPrefetchAsync(cells, sizeof(T), 0, 0);
  cudaMemLocation home = {cudaMemLocationTypeHost, 0};
  cudaMemPrefetchAsync(cells, sizeof(T), home, 0);
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, add<N, 2>);
  add<N, 2> << <1, N >> > (1, cells);
  cudaThreadSynchronize();
  printf("%d %d %g %"PRId64"\n", cudaError, total, cells[0], int64_t(hipFree(uchar{4}.low)));

  nothing<<<1, 4096>>>();
  cudaDeviceSynchronize();
  printf("peek: %d\n", cudaPeekAtLastError() != cudaSuccess);
  TRACE(cudaFree(cells));
  report("after a bad launch");
  report("once read");
  cudaSetDevice(99);
  nothing<<<1, 1>>>();
  report("after a bad call and a good launch");
}

// What nvcc provides or decides unasked, in a file that includes little.
// The expected output was recorded on an H100, with nvcc 13.0.
// RUN: same-when-ported %s %t
// RUN: diff %t/h100.out %S/Inputs/implicit.h100.txt

#include <cstdio>
#include <cuda_runtime.h>
#define ONE 1
#include <cuda_fp16.h>

__host__ __device__ int2 operator*(int2 a, float s) { return make_int2(a.x * s, a.y * s); }
__host__ __device__ __inline_hint__ void operator*=(uchar2 &a, float s) { a.x *= s; a.y *= s; }
struct __builtin_align__(16) Wide { struct float3 inside; };

__global__ void __maxnreg__(32) kernel(float x) {
  uchar2 pixel = {200, 100};
  pixel *= 0.5;
  half2 pair = __floats2half2_rn(x, 2);
  printf("%d %d %d %g\n", (make_int2(10, 20) * 0.5).x, pixel.x, int(alignof(Wide)), __high2float(__hmax2(pair, pair)));
  int sizes[] = {sizeof rsqrt(x), sizeof sinpi(x), sizeof exp10(x), sizeof normcdf(x), sizeof rsqrt(2.0)};
  auto thread = threadIdx;
  const auto grid = gridDim;
  printf("%u %u %d %.9g\n", thread.x, grid.y, int(sizeof pow(x, 2)), pow(x + 0.1f, 7));
  for (int size : sizes) printf("%d\n", size);
#ifdef __CUDA_ARCH_LIST__
  printf("listed\n");
#endif
}
__global__ void nothing() {}

struct Buffer {
  void *memory = nullptr;
  explicit Buffer(size_t bytes) { cudaMalloc(&memory, bytes); }
  ~Buffer() { cudaFree(memory); }
};
int attribute(cudaDeviceAttr which) {
  int value = 0;
  cudaDeviceGetAttribute(&value, which, 0);
  return value;
}

int main(int argc, char **) {
  float f = 2.f * argc;
  printf("%d %d %d %zu %.17g\n", isnan(f), isinf(f / 0), signbit(-f), sizeof sqrt(f), double(exp(f)));
  printf("%d\n", attribute(cudaDevAttrWarpSize));
  { Buffer tooLarge(size_t(argc) << 50); }
  printf("%d\n", cudaGetLastError() != cudaSuccess);
  for (int shift = 11; shift > 8; --shift) {
    dim3 block(1 << shift);
    nothing<<<1, block>>>();
  }
  printf("%d\n", cudaGetLastError() != cudaSuccess);
  dim3 blockDim(1);
  auto same = blockDim;
  kernel<<<ONE, same>>>(f);
  cudaDeviceSynchronize();
}

// The lanes of a warp can read each other's registers, so a warp sums its
// values in five steps, with no shared memory and no barrier.
//
// This code takes a warp to be 32 lanes, which is meant to be flagged. See how
// its port keeps that true on a GPU with 64.

#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>
#include <numeric>
#include <vector>

// Stand-ins that behave as the CUDA originals did.
namespace gpuport {

#ifndef GPUPORT_lane_id
#define GPUPORT_lane_id
// The thread's place in its warp of 32. A wavefront of 64 holds two warps.
__device__ inline unsigned lane_id() {
  return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % 32;
}
#endif

#ifndef GPUPORT_shfl_sync
#define GPUPORT_shfl_sync
// Reads `value` from another lane of this thread's warp of 32. Others may leave it unset.
template <typename T>
__device__ T shfl_sync(unsigned mask, __attribute__((maybe_undef)) T value, int lane,
                       int width = 32) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  for (int &word : words)
#ifdef __HIP_PLATFORM_NVIDIA__
    word = __shfl_sync(mask, word, lane, width);
#else
    word = __shfl(word, lane, width);
#endif
  (void)mask;
  __builtin_memcpy((void *)&value, words, sizeof(T));
  return value;
}
#endif

#ifndef GPUPORT_shfl_down_sync
#define GPUPORT_shfl_down_sync
template <typename T>
__device__ T shfl_down_sync(unsigned mask, __attribute__((maybe_undef)) T value, unsigned delta,
                            int width = 32) {
  int self = lane_id() % width, from = self + delta % 32;
  return shfl_sync(mask, value, from < width ? from : self, width);
}
#endif

} // namespace gpuport

#define CHECK(call) check((call), __LINE__)

static void check(hipError_t status, int line) {
  if (status != hipSuccess) {
    fprintf(stderr, "line %d: %s\n", line, hipGetErrorString(status));
    exit(EXIT_FAILURE);
  }
}

__global__ void sum_all(const int *values, int *total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // Lanes past the end stay, with a zero: the mask below names all 32.
  int sum = i < n ? values[i] : 0;
  for (int offset = 16; offset > 0; offset /= 2)
    sum += gpuport::shfl_down_sync(0xffffffff, sum, offset);
  // The first lane of each warp now has the warp's sum.
  if (threadIdx.x % 32 == 0)
    atomicAdd(total, sum);
}

int main() {
  const int n = 20011, threads = 256;
  std::vector<int> values(n);
  for (int i = 0; i < n; ++i)
    values[i] = i % 101 - 40;

  int *d_values, *d_total;
  CHECK(hipMalloc(&d_values, n * sizeof(int)));
  CHECK(hipMalloc(&d_total, sizeof(int)));
  CHECK(hipMemcpy(d_values, values.data(), n * sizeof(int),
                   hipMemcpyHostToDevice));
  CHECK(hipMemset(d_total, 0, sizeof(int)));

  sum_all<<<(n + threads - 1) / threads, threads>>>(d_values, d_total, n);
  CHECK(hipGetLastError());

  int total = 0;
  CHECK(hipMemcpy(&total, d_total, sizeof(int), hipMemcpyDeviceToHost));
  CHECK(hipFree(d_values));
  CHECK(hipFree(d_total));

  printf("the sum of %d values is %d\n", n, total);
  int wrong = total != std::accumulate(values.begin(), values.end(), 0);
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

// The HIP port of original.cu. It must be right on 64 lanes and on 32.
#include <hip/hip_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call)                                                            \
  do {                                                                         \
    hipError_t status = (call);                                                \
    if (status != hipSuccess) {                                                \
      fprintf(stderr, "line %d: %s\n", __LINE__, hipGetErrorString(status));   \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)

__global__ void sum(const int *values, int *total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int value = i < n ? values[i] : 0;
  for (int offset = warpSize / 2; offset > 0; offset /= 2)
    value += __shfl_down(value, offset);
  if (threadIdx.x % warpSize == 0)
    atomicAdd(total, value);
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 1000, result;
  std::vector<int> host(n);
  for (int i = 0; i < n; ++i)
    host[i] = i % 17 + 1;
  int *values, *total;
  CHECK(hipMalloc(&values, n * sizeof(int)));
  CHECK(hipMalloc(&total, sizeof(int)));
  CHECK(hipMemcpy(values, host.data(), n * sizeof(int), hipMemcpyHostToDevice));
  CHECK(hipMemset(total, 0, sizeof(int)));
  sum<<<(n + 255) / 256, 256>>>(values, total, n);
  CHECK(hipGetLastError());
  CHECK(hipMemcpy(&result, total, sizeof(int), hipMemcpyDeviceToHost));
  printf("%d\n", result);
  CHECK(hipFree(values));
  CHECK(hipFree(total));
}

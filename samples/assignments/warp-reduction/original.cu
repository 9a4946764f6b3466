// Sums n numbers, each warp by shuffles. This is the program to port.
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call)                                                            \
  do {                                                                         \
    cudaError_t status = (call);                                               \
    if (status != cudaSuccess) {                                               \
      fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(status));  \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)

__global__ void sum(const int *values, int *total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int value = i < n ? values[i] : 0;
  for (int offset = 16; offset > 0; offset /= 2)
    value += __shfl_down_sync(0xffffffff, value, offset);
  if (threadIdx.x % warpSize == 0)
    atomicAdd(total, value);
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 1000, result;
  std::vector<int> host(n);
  for (int i = 0; i < n; ++i)
    host[i] = i % 17 + 1;
  int *values, *total;
  CHECK(cudaMalloc(&values, n * sizeof(int)));
  CHECK(cudaMalloc(&total, sizeof(int)));
  CHECK(cudaMemcpy(values, host.data(), n * sizeof(int), cudaMemcpyHostToDevice));
  CHECK(cudaMemset(total, 0, sizeof(int)));
  sum<<<(n + 255) / 256, 256>>>(values, total, n);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(&result, total, sizeof(int), cudaMemcpyDeviceToHost));
  printf("%d\n", result);
  CHECK(cudaFree(values));
  CHECK(cudaFree(total));
}

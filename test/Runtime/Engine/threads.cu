// Host threads use the runtime at once, and workers share each launch.
// `./dev sanitize thread` makes the most of this.
// RUN: env GPUPORT_THREADS=3 gpuport run %s --no-check | FileCheck %s
// RUN: gpuport run %s --werror | FileCheck %s
// CHECK-COUNT-4: {{^}}sum 163840{{$}}

#include <cstdio>
#include <thread>
#include <vector>

__global__ void fill(int *v) { v[blockIdx.x * blockDim.x + threadIdx.x] = 2; }

__global__ void total(const int *v, int *sum) {
  __shared__ int tile[64];
  tile[threadIdx.x] = v[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  int mine = __reduce_add_sync(~0u, tile[63 - threadIdx.x]);
  if (threadIdx.x % 32 == 0) atomicAdd(sum, mine);
}

static void work() {
  cudaStream_t stream;
  cudaEvent_t done;
  cudaStreamCreate(&stream);
  cudaEventCreate(&done);
  int all = 0;
  for (int round = 0; round < 20; ++round) {
    int *v, *sum, got;
    cudaMalloc(&v, 4096 * sizeof(int));
    cudaMalloc(&sum, sizeof(int));
    cudaMemsetAsync(sum, 0, sizeof(int), stream);
    fill<<<64, 64, 0, stream>>>(v);
    total<<<64, 64, 0, stream>>>(v, sum);
    cudaEventRecord(done, stream);
    cudaEventSynchronize(done);
    cudaMemcpy(&got, sum, sizeof got, cudaMemcpyDeviceToHost);
    all += got + cudaGetLastError();
    cudaFree(v);
    cudaFree(sum);
  }
  printf("sum %d\n", all);
}

int main() {
  std::vector<std::thread> threads(4);
  for (std::thread &each : threads) each = std::thread(work);
  for (std::thread &each : threads) each.join();
}

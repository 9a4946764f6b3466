// Collectives, atomics and barriers run on warps. A launch that prints or has a fault is undone
// and run on fibers, and leaves no trace of its first attempt.
// RUN: same-on-fibers %t %s --profile
// RUN: FileCheck %s < %t.paths
// RUN: FileCheck %s --check-prefix=OUT < %t.fast.out
// RUN: FileCheck %s --check-prefix=ERR --implicit-check-not=error: < %t.fast.err

#include <cstdio>

constexpr int kBlocks = 2048;

__global__ void total(const int *in, int *sum) {
  __shared__ int partial[4];
  int value = in[blockIdx.x * 128 + threadIdx.x];
  for (int distance = 16; distance; distance /= 2)
    value += __shfl_down_sync(0xffffffff, value, distance);
  if (threadIdx.x % 32 == 0)
    partial[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x == 0)
    atomicAdd(sum, partial[0] + partial[1] + partial[2] + partial[3]);
}

__global__ void bump(int *data, int printer, int racer) {
  int i = blockIdx.x * 128 + threadIdx.x;
  // ERR: paths.cu:[[#@LINE+4]]:{{.*}} error: {{.*}} [global-race]
  data[i] += 1;
  if (i == printer)
    printf("%d ", data[i]);
  if (i == racer) data[0] = 9;
}

int main() {
  int *data, *sum, result;
  cudaMalloc(&data, kBlocks * 512);
  cudaMalloc(&sum, 4);
  cudaMemset(data, 0, kBlocks * 512);
  cudaMemset(sum, 0, 4);
  // CHECK: bump: warps
  bump<<<kBlocks, 128>>>(data, -1, -1);
  // CHECK-NEXT: bump: fibers
  bump<<<kBlocks, 128>>>(data, kBlocks * 128 - 1, -1);
  // The two sides of this race run on different workers.
  // CHECK-NEXT: bump: fibers
  bump<<<kBlocks, 128>>>(data, -1, kBlocks * 128 - 1);
  // CHECK-NEXT: total: warps
  total<<<kBlocks, 128>>>(data, sum);
  cudaMemcpy(&result, sum, 4, cudaMemcpyDeviceToHost);
  // OUT: 2 786438
  printf("%d\n", result);
  cudaFree(data);
  cudaFree(sum);
}

// A kernel that data steers is still proved if both sides launch the same code on equal data.
// RUN: gpuport verify --prove %s | FileCheck %s
// CHECK: same-kernel: equivalent
// CHECK: proved {{.*}} 'bins' {{.*}} by the same operations
// CHECK: proved {{.*}} 'steps' {{.*}} by the same operations
// CHECK-NOT: checks

// One that differs in a single constant is not.
// RUN: gpuport translate %s -o %t.hip --force
// RUN: sed -i 's/n > 1 &&/n > 2 \&\&/' %t.hip
// RUN: exits 1 gpuport verify --prove %s %t.hip | FileCheck %s --check-prefix=EDITED
// EDITED: proved {{.*}} 'bins'
// EDITED: refuted {{.*}} 'steps'

#include <cstdio>

__constant__ int weight;

__global__ void count(const int *in, int *bins) {
  __shared__ int own[8];
  if (threadIdx.x < 8)
    own[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&own[in[blockIdx.x * blockDim.x + threadIdx.x] & 7], weight);
  __syncthreads();
  if (threadIdx.x < 8)
    atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

__global__ void collatz(const int *in, int *steps) {
  int taken = 0;
  for (int n = in[threadIdx.x]; n > 1 && taken < 99; ++taken)
    n = n % 2 ? 3 * n + 1 : n / 2;
  steps[threadIdx.x] = taken;
}

int main() {
  int numbers[128], one = 1, *in, *bins, *steps;
  for (int &number : numbers)
    number = 1;
  cudaMalloc(&in, 512);
  cudaMalloc(&bins, 32);
  cudaMalloc(&steps, 512);
  cudaMemcpy(in, numbers, 512, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(weight, &one, 4);
  cudaMemset(bins, 0, 32);
  count<<<2, 64>>>(in, bins);
  collatz<<<1, 128>>>(in, steps);
  cudaMemcpy(numbers, bins, 32, cudaMemcpyDeviceToHost);
  cudaMemcpy(numbers, steps, 512, cudaMemcpyDeviceToHost);
  cudaFree(in);
  cudaFree(bins);
  cudaFree(steps);
}

// Registers are counted by the real assembler, so they limit occupancy and can
// refuse a launch. The recording is an H100's.
// RUN: gpuport run %s | diff - %S/Inputs/registers.h100
//
// With -maxrregcount, the assembler spills what does not fit.
// RUN: gpuport cc -maxrregcount=64 %s -o %t && %t | FileCheck %s
// RUN: gpuport cc -Xptxas -v,-maxrregcount=64 %s -o %t && %t | FileCheck %s
// CHECK: 180 values: 4 blocks of 256, at most 1024 threads, {{.*}}cudaSuccess
// REQUIRES: cuda-13

#include <cstdio>

template <int Count> __global__ void keep(float *data, int turns) {
  float own[Count];
#pragma unroll
  for (int i = 0; i < Count; ++i)
    own[i] = data[threadIdx.x + i];
  for (int turn = 0; turn < turns; ++turn)
#pragma unroll
    for (int i = 0; i < Count; ++i)
      own[i] = own[i] * own[(i + 1) % Count] + turn;
  float sum = 0;
#pragma unroll
  for (int i = 0; i < Count; ++i)
    sum += own[i];
  data[2048 + threadIdx.x] = sum;
}

template <int Count> void ask(float *data) {
  cudaFuncAttributes kernel;
  cudaFuncGetAttributes(&kernel, keep<Count>);
  int blocks = 0, grid = 0, best = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, keep<Count>, 256, 0);
  cudaOccupancyMaxPotentialBlockSize(&grid, &best, keep<Count>);
  keep<Count><<<1, 1024>>>(data, 2);
  printf("%d values: %d blocks of 256, at most %d threads, best %d, %s\n", Count,
         blocks, kernel.maxThreadsPerBlock, best,
         cudaGetErrorName(cudaGetLastError()));
}

int main() {
  float *data;
  cudaMalloc(&data, 4096 * sizeof(float));
  cudaMemset(data, 0, 4096 * sizeof(float));
  ask<4>(data);
  ask<44>(data);
  ask<100>(data);
  ask<180>(data);
  cudaFree(data);
}

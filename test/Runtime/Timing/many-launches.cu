// After so many different launches that not all are sampled, a much longer or
// shorter one still gets a time of its own.
// RUN: gpuport run %s | FileCheck %s

#include <cstdio>

__global__ void iterate(float *data, int turns) {
  float value = data[threadIdx.x];
  for (int i = 0; i < turns; ++i)
    value = value * value + 1;
  data[threadIdx.x] = value;
}

float microseconds(float *data, int turns) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  iterate<<<1, 256>>>(data, turns);
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float ms = 0;
  cudaEventElapsedTime(&ms, start, stop);
  cudaEventDestroy(start);
  cudaEventDestroy(stop);
  return 1e3f * ms;
}

int main() {
  float *data;
  cudaMalloc(&data, 256 * sizeof(float));
  cudaMemset(data, 0, 256 * sizeof(float));
  for (int i = 0; i < 3000; ++i)
    iterate<<<1, 256>>>(data, i % 700 + 1);
  // CHECK: long: 1
  printf("long: %d\n", microseconds(data, 100000) > 150);
  // CHECK: short: 1
  printf("short: %d\n", microseconds(data, 3) < 10);
  cudaFree(data);
}

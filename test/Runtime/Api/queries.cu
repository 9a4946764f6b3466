// Queries and symbol calls end as they did on an H200. The hardware was given
// an argument, which keeps its kernel busy for that long.
// RUN: gpuport run --no-check %s | diff %S/Inputs/queries.h200 -

#include "Inputs/show.h"
#include <cstdlib>
#include <unistd.h>

__constant__ float gain;
__device__ float table[4];
__global__ void spin(long long cycles) {
  for (long long start = clock64(); clock64() - start < cycles;) {
  }
}

int main(int argc, char **argv) {
  long long cycles = argc > 1 ? atoll(argv[1]) : 0;
  cudaStream_t stream, idle;
  cudaEvent_t done;
  cudaStreamCreate(&stream);
  cudaStreamCreate(&idle);
  cudaEventCreate(&done);
  spin<<<1, 1>>>(0);
  cudaDeviceSynchronize();

  spin<<<1, 1, 0, stream>>>(cycles);
  cudaEventRecord(done, stream);
  cudaError_t ofStream = cudaStreamQuery(stream), ofEvent = cudaEventQuery(done);
  cudaError_t lastError = cudaGetLastError();
  cudaError_t ofIdle = cudaStreamQuery(idle), ofLegacy = cudaStreamQuery(0);
  SHOW(ofStream);
  SHOW(ofEvent);
  SHOW(lastError);
  SHOW(ofIdle);
  SHOW(ofLegacy);
  cudaDeviceSynchronize();

  spin<<<1, 1>>>(cycles);
  cudaError_t ofIdleAfterLegacy = cudaStreamQuery(idle);
  SHOW(ofIdleAfterLegacy);
  cudaDeviceSynchronize();

  spin<<<0, 1>>>(0);
  spin<<<1, 1, 0, stream>>>(cycles);
  cudaError_t afterRefusal = cudaStreamQuery(stream);
  SHOW(afterRefusal);
  printf("the earlier error is kept: %d\n", cudaGetLastError() != cudaErrorNotReady);
  usleep(500000);
  SHOW(cudaStreamQuery(stream));

  float value = 1;
  void *address;
  size_t bytes;
  SHOW(cudaMemcpyToSymbol(&gain, &value, 4));
  SHOW(cudaMemcpyFromSymbol(&value, &gain, 4));
  SHOW(cudaMemcpyToSymbolAsync(&gain, &value, 4));
  SHOW(cudaMemcpyFromSymbolAsync(&value, &gain, 4));
  SHOW(cudaMemcpyToSymbol("gain", &value, 4));
  SHOW(cudaMemcpyToSymbol(&table[0], &value, 4));
  SHOW(cudaMemcpyToSymbol(table[0], &value, 4));
  SHOW(cudaMemcpyToSymbol(table[1], &value, 4));
  SHOW(cudaMemcpyToSymbol((const void *)&gain, &value, 4));
  SHOW(cudaGetSymbolAddress(&address, &gain));
  SHOW(cudaGetSymbolSize(&bytes, &gain));
  SHOW(cudaGetSymbolAddress(&address, gain));
  SHOW(cudaMemcpyToSymbol(address, &value, 4));
  SHOW(cudaMemcpyToSymbol((const void *)address, &value, 4));
  SHOW(cudaMemcpyToSymbol(&gain, &value, 0));
}

// Memory that an error kept the program from freeing is no leak.
//
// RUN: gpuport cc %s -o %t
// RUN: (%t sticky || true) 2>&1 | not grep device-leak
// RUN: (%t gives-up || true) 2>&1 | not grep device-leak
// RUN: (%t carries-on || true) 2>&1 | grep device-leak
// RUN: (%t fails-by-itself || true) 2>&1 | grep device-leak

#include <cstdlib>

__global__ void stop() { __trap(); }

int main(int, char **argv) {
  float *kept;
  cudaMalloc(&kept, 16);
  switch (*argv[1]) {
  case 's':
    stop<<<1, 1>>>();
    cudaFree(kept);
    return 0;
  case 'g':
    stop<<<0, 1>>>();
    if (cudaGetLastError() != cudaSuccess)
      exit(1);
    return 0;
  case 'c':
    cudaFree(kept + 1);
    return 0;
  default:
    return 1;
  }
}

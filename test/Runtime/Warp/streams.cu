// The check of streams finds the same after launches on warps as after launches on fibers.
// RUN: same-on-fibers %t %s
// RUN: FileCheck %s --implicit-check-not=error: < %t.fast.err
// RUN: grep -q 'copy: warps' %t.paths

#include <cstdio>

__global__ void copy(const int *in, int *out) { out[threadIdx.x] = in[threadIdx.x]; }
__global__ void widen(const char *in, int *out) { out[threadIdx.x] = in[threadIdx.x]; }
__global__ void swapInVain(int *data) { atomicCAS(data + threadIdx.x, 5, 6); }
__global__ void addInBlock(int *sum) { atomicAdd_block(sum, 1); }
__global__ void add(int *sum) { atomicAdd(sum, 1); }

__global__ void addThenSet(int *sum) {
  int value = sum[1];
  atomicAdd(sum, 1);
  __syncthreads();
  sum[0] = value;
}

// CHECK: streams.cu:[[#@LINE+1]]:{{.*}} error: {{.*}} kernel addThenSet {{.*}} [missing-sync]
__global__ void addLater(int *sum) { atomicAdd(sum, 1); }

int main() {
  int *in, *out, *managed;
  cudaStream_t first, second, loose;
  cudaMalloc(&in, 1024);
  cudaMalloc(&out, 128);
  cudaMallocManaged(&managed, 128);
  cudaMemset(in, 0, 1024);
  cudaDeviceSynchronize();

  // These write beside what a kernel reads: in a stream that is made later, after a repeated
  // launch, and within the same word.
  copy<<<1, 32>>>(in, out);
  cudaStreamCreateWithFlags(&loose, cudaStreamNonBlocking);
  cudaMemsetAsync(in + 128, 0, 128, loose);
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaDeviceSynchronize();
  copy<<<1, 32>>>(in, out);
  copy<<<1, 32, 0, first>>>(in, out);
  cudaMemsetAsync(in + 128, 0, 128, second);
  cudaDeviceSynchronize();
  widen<<<1, 5>>>((char *)managed, out);
  ((char *)managed)[5] = 1;
  cudaDeviceSynchronize();

  swapInVain<<<1, 32>>>(managed);
  printf("%d\n", managed[0]);
  cudaDeviceSynchronize();
  addInBlock<<<1, 1, 0, first>>>(in);
  add<<<1, 1, 0, second>>>(in);
  cudaDeviceSynchronize();
  addThenSet<<<1, 1, 0, first>>>(in);
  addLater<<<1, 1, 0, second>>>(in);
  cudaDeviceSynchronize();
  cudaFree(in);
  cudaFree(out);
  cudaFree(managed);
}

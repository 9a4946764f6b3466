// Every kind of memory, and the modelled clock, alike on every target.
// RUN: gpuport run %s > %t.h100
// RUN: FileCheck %s < %t.h100
// RUN: sed -f %S/Inputs/to-hip.sed %s > %t.hip
// RUN: gpuport run %t.hip | diff %t.h100 -

#include <cstdio>
#include <vector>

__managed__ int total = 5;
__device__ int table[4] = {1, 2, 3, 4};

__global__ void add(int *v) { total += *v += table[2]; }
__global__ void idle() {}

static void kinds() {
  int *mapped, *onDevice, *managed, registered = 100;
  cudaHostAlloc((void **)&mapped, sizeof(int), cudaHostAllocMapped);
  cudaHostGetDevicePointer((void **)&onDevice, mapped, 0);
  cudaHostRegister(&registered, sizeof(int), cudaHostRegisterMapped);
  cudaMallocManaged(&managed, sizeof(int));
  *mapped = 1, *managed = 10;
  cudaMemAdvise(managed, sizeof(int), cudaMemAdviseSetPreferredLocation, 0);
  cudaMemPrefetchAsync(managed, sizeof(int), 0, nullptr);
  for (int *each : {onDevice, managed, &registered})
    add<<<1, 1>>>(each);
  cudaMemPrefetchAsync(managed, sizeof(int), cudaCpuDeviceId, nullptr);
  int copied;
  cudaMemcpyFromSymbol(&copied, total, sizeof(int));
  // CHECK: 4 13 103, total 125 125
  printf("%d %d %d, total %d %d\n", *mapped, *managed, registered, total, copied);
  cudaHostUnregister(&registered);
}

static void boxes() {
  char in[3][4][5], out[2][2][2];
  for (int i = 0; i < 60; ++i)
    (&in[0][0][0])[i] = i;
  cudaPitchedPtr box;
  cudaMalloc3D(&box, make_cudaExtent(5, 4, 3));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(in, 5, 5, 4);
  copy.dstPtr = box;
  copy.extent = make_cudaExtent(5, 4, 3);
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  cudaMemset3D(box, 99, make_cudaExtent(4, 2, 2));
  copy.srcPtr = box;
  copy.srcPos = make_cudaPos(3, 1, 1);
  copy.dstPtr = make_cudaPitchedPtr(out, 2, 2, 2);
  copy.extent = make_cudaExtent(2, 2, 2);
  copy.kind = cudaMemcpyDeviceToHost;
  cudaMemcpy3D(&copy);
  for (int i = 0; i < 8; ++i)
    printf("%d ", (&out[0][0][0])[i]); // CHECK: 99 29 33 34 48 49 53 54
  puts("");
}

static void pools() {
  cudaMemPool_t pool;
  cudaDeviceGetDefaultMemPool(&pool, 0);
  void *first, *second;
  size_t before, after, all, used, most;
  cudaMemGetInfo(&before, &all);
  cudaMallocAsync(&first, 1000, nullptr);
  cudaMallocFromPoolAsync(&second, 24, pool, nullptr);
  cudaFreeAsync(first, nullptr);
  cudaMemGetInfo(&after, &all);
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used);
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &most);
  printf("taken %zu, used %zu, most %zu\n", before - after, used, most); // CHECK: taken 24, used 24, most 1024
}

static float timeCopies(cudaStream_t up, cudaStream_t down) {
  const size_t bytes = 1 << 20;
  char *host, *device;
  cudaMallocHost(&host, 2 * bytes);
  cudaMalloc(&device, 2 * bytes);
  cudaMemset(device, 0, 2 * bytes);
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  cudaEventRecord(start);
  cudaMemcpyAsync(device, host, bytes, cudaMemcpyHostToDevice, up);
  cudaMemcpyAsync(host + bytes, device + bytes, bytes, cudaMemcpyDeviceToHost, down);
  idle<<<4, 64>>>();
  cudaEventRecord(end);
  cudaEventSynchronize(end);
  float ms;
  cudaEventElapsedTime(&ms, start, end);
  return ms;
}

int main() {
  kinds();
  boxes();
  pools();
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  float serial = timeCopies(first, first), overlapped = timeCopies(first, second);
  // CHECK: overlap gains 1
  printf("overlap gains %d\n", 0 < overlapped && overlapped < 0.7f * serial);
  printf("error %d\n", cudaGetLastError()); // CHECK: error 0
  cudaDeviceReset();
}

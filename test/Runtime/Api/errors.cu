// Misused calls and failed kernels give the errors that an H100 gives.
// RUN: gpuport cc --no-check %s -o %t
// RUN: for mode in calls assert trap; do %t $mode; done 2>/dev/null | diff %S/Inputs/errors.h100 -

#include "Inputs/show.h"

#include <cassert>
#include <cstring>

__device__ int table[4];
__global__ void nothing() {}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void fail(bool trap) {
  if (trap)
    __trap();
  assert(trap);
}

static int host[64], *device, *pinned, *managed;

static void launches() {
  SHOW((nothing<<<1, 1025>>>(), cudaGetLastError()));
  SHOW((nothing<<<1, dim3(32, 33)>>>(), cudaGetLastError()));
  SHOW((nothing<<<1, 0>>>(), cudaGetLastError()));
  SHOW((nothing<<<dim3(1, 1, 65536), 1>>>(), cudaGetLastError()));
  SHOW((nothing<<<1, 1, 49152>>>(), cudaGetLastError()));
  SHOW((nothing<<<1, 1, 49153>>>(), cudaGetLastError()));
  SHOW((bounded<<<1, 65>>>(), cudaGetLastError()));
  SHOW(cudaLaunchKernel((void *)launches, 1, 1, nullptr, 0, 0));
  SHOW(cudaLaunchKernel((void *)nullptr, 1, 1, nullptr, 0, 0));
  SHOW(cudaLaunchCooperativeKernel((void *)nothing, 265, 1024, nullptr, 0, 0));
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 100));
  SHOW((nothing<<<1, 1, 101>>>(), cudaGetLastError()));
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
}

static void directions() {
  const char *names[] = {"pageable", "pinned", "device", "managed"};
  int *kinds[] = {host, pinned, device, managed};
  for (int to = 0; to < 4; ++to) {
    for (int from = 0; from < 4; ++from) {
      printf("%s from %s:", names[to], names[from]);
      for (int way = 0; way < 6; ++way)
        printf(" %d", cudaMemcpy(kinds[to], kinds[from] + 8, 4, cudaMemcpyKind(way)));
      puts("");
    }
    cudaPointerAttributes a;
    cudaPointerGetAttributes(&a, kinds[to] + 1);
    printf("%s: type %d, device %d, pointers %d %d, memset %d\n", names[to], a.type, a.device,
           a.devicePointer == kinds[to] + 1, a.hostPointer == kinds[to] + 1,
           cudaMemset(kinds[to], 0, 4));
  }
}

static void copies() {
  SHOW(cudaMemcpy(device, host, 256, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device + 1, host, 256, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, host, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, device, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemset(device, 0, 257));
  SHOW(cudaMemset(nullptr, 0, 0));
  SHOW(cudaMemcpy2D(host, 2, device, 8, 4, 1, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy2D(host, 8, device, 2, 4, 2, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy2D(host, 8, device, 128, 4, 3, cudaMemcpyDeviceToHost));
  SHOW(cudaMemset2D(device, 2, 0, 4, 2));
  SHOW(cudaMemcpyToSymbol(table, host, 17));
  SHOW(cudaMemcpyToSymbol(table, host, 8, 12));
  SHOW(cudaMemcpyToSymbol(host, host, 4));
  SHOW(cudaMemcpyToSymbol("table", host, 4));
  SHOW(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyFromSymbol(host, table, 4, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpyPeer(device, 0, device + 8, 0, 4));
  SHOW(cudaMemcpyPeer(device, 0, device + 8, 9, 4));
}

static void memory() {
  void *p = host;
  unsigned flags = 0;
  SHOW(cudaMalloc(&p, 0));
  printf("null %d\n", !p);
  SHOW(cudaMalloc(&p, size_t(1) << 40));
  SHOW(cudaMalloc(&p, -1));
  SHOW(cudaMalloc((void **)nullptr, 4));
  SHOW(cudaMallocManaged(&p, 0));
  SHOW(cudaMallocManaged(&p, 4, 0));
  SHOW(cudaMallocHost(&p, 0));
  SHOW(cudaFree(device + 1));
  SHOW(cudaFree(host));
  SHOW(cudaFree(pinned));
  SHOW(cudaFreeHost(device));
  SHOW(cudaFreeHost(host));
  SHOW(cudaFreeHost(nullptr));
  SHOW(cudaHostGetDevicePointer(&p, host, 0));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostRegister(host, sizeof host, 0));
  SHOW(cudaHostRegister(host, sizeof host, 0));
  SHOW(cudaHostGetDevicePointer(&p, host, 0));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostRegister(pinned, 4, 0));
  SHOW(cudaHostGetFlags(&flags, pinned));
  printf("flags %u\n", flags);
  cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0}, other = {cudaMemLocationTypeDevice, 9};
  SHOW(cudaMemPrefetchAsync(managed, 256, gpu, 0));
  SHOW(cudaMemPrefetchAsync(managed, 256, other, 0));
  SHOW(cudaMemPrefetchAsync(managed, 0, gpu, 0));
  SHOW(cudaMemPrefetchAsync(device, 256, gpu, 0));
  SHOW(cudaMemAdvise(managed, 256, cudaMemAdviseSetReadMostly, gpu));
  SHOW(cudaMemAdvise(managed, 256, cudaMemAdviseSetAccessedBy, other));
  SHOW(cudaMemAdvise(device, 256, cudaMemAdviseSetReadMostly, gpu));
  SHOW(cudaFree(device));
  SHOW(cudaFree(device));
  SHOW(cudaMemset(device, 0, 4));
}

static void others() {
  cudaStream_t stream;
  cudaEvent_t timed, untimed, unused;
  cudaDeviceProp properties;
  float ms;
  int value;
  SHOW(cudaStreamCreateWithFlags(&stream, 8));
  SHOW(cudaStreamDestroy(nullptr));
  SHOW(cudaEventCreateWithFlags(&timed, 64));
  SHOW(cudaEventRecord(nullptr));
  SHOW(cudaEventDestroy(nullptr));
  cudaEventCreate(&timed);
  cudaEventCreate(&unused);
  cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
  cudaEventRecord(timed);
  cudaEventRecord(untimed);
  cudaDeviceSynchronize();
  SHOW(cudaEventQuery(unused));
  SHOW(cudaEventSynchronize(unused));
  SHOW(cudaStreamWaitEvent(nullptr, unused));
  SHOW(cudaEventElapsedTime(&ms, timed, unused));
  SHOW(cudaEventElapsedTime(&ms, timed, untimed));
  SHOW(cudaEventElapsedTime(nullptr, timed, timed));
  SHOW(cudaSetDevice(-1));
  SHOW(cudaGetDeviceProperties(&properties, 9));
  SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 9));
  SHOW(cudaDeviceGetAttribute(&value, cudaDeviceAttr(999), 0));
  SHOW(cudaDeviceCanAccessPeer(&value, 0, 0));
  SHOW(cudaDeviceCanAccessPeer(&value, 0, 9));
  SHOW(cudaDeviceEnablePeerAccess(0, 0));
  SHOW(cudaDeviceDisablePeerAccess(0));
  for (int code : {0, 1, 2, 9, 101, 400, 700, 710, 719, 1234})
    printf("%s: %s\n", nameOf(cudaError_t(code)), cudaGetErrorString(cudaError_t(code)));
}

static void sticky(bool trap) {
  cudaDeviceProp properties;
  int value;
  fail<<<1, 1>>>(trap);
  SHOW(cudaGetLastError());
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetLastError());
  SHOW(cudaGetLastError());
  SHOW(cudaPeekAtLastError());
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMalloc(&managed, 4));
  SHOW(cudaFree(device));
  SHOW((nothing<<<1, 1>>>(), cudaGetLastError()));
  SHOW(cudaGetDevice(&value));
  SHOW(cudaGetDeviceCount(&value));
  SHOW(cudaGetDeviceProperties(&properties, 0));
  SHOW(cudaSetDevice(0));
  SHOW(cudaDeviceReset());
  SHOW(cudaGetLastError());
  SHOW(cudaMalloc(&managed, 4));
}

int main(int, char **argv) {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  cudaMalloc(&device, 256);
  if (strcmp(argv[1], "calls") != 0)
    return sticky(strcmp(argv[1], "trap") == 0), 0;
  cudaMallocHost(&pinned, 256);
  cudaMallocManaged(&managed, 256);
  launches();
  directions();
  copies();
  memory();
  others();
  SHOW(cudaSetDevice(9));
  SHOW(cudaDeviceReset());
  SHOW(cudaGetLastError());
  SHOW(cudaFree(managed));
}

// Before CUDA 13, a bad launch is another error.
// REQUIRES: cuda-13

// Mistakes that touch no memory of the GPU's wrongly, and so need checks of their own.
//
// RUN: %{as-hip}
// RUN: exits 1 gpuport run %s %{portable} 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// RUN: exits 1 gpuport run %t.hip %{portable} 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

#include "portable.h"
#include <cstdlib>
#include <vector>

__global__ void unset(float *v, int n) {
  float sum, tile[2], best;
  for (int i = 0; i < n; ++i) {
    sum += v[i];
    // CHECK: unseen.cu:[[@LINE-1]]:{{.*}} error: thread (0,0,0) of block (0,0,0) reads sum, which nothing has set{{.*}} [uninitialized-read]
    tile[i % 2] += v[i] * 2;
    // CHECK: unseen.cu:[[@LINE-1]]:{{.*}} error: {{.*}} reads tile, which nothing has set
    if (v[i] > best) best = v[i];
    // CHECK: unseen.cu:[[@LINE-1]]:{{.*}} error: {{.*}} reads best, which nothing has set
  }
  v[0] = n ? 0 : fmaxf(sum, fmaxf(tile[0], best));
}

__device__ void set(float &x) { x = 1; }
struct Flags { unsigned low : 4, high : 4; };
__global__ void setInOtherWays(float *v, int n) {
  float inBranch, byCall, carried, unused, tile[2];
  Flags flags;
  flags.low = 1;
  flags.high = 2;
  set(byCall);
  if (threadIdx.x == 0) inBranch = 1;
  inBranch *= 2;
  for (int i = 0; i < 2; ++i) tile[i] = 0;
  for (int i = 0; i < n; ++i) {
    if (i > 0) tile[i % 2] += carried * 2;
    carried = i;
  }
  if (n < 0) unused += 1;
  if (threadIdx.x == 0) v[0] = inBranch + byCall + tile[1] + flags.low;
}

int main(int argc, char **) {
  int n = 64 * argc;
  float *device, **rows;
  API(Malloc)(&device, n * sizeof(float));
  API(Memset)(device, 0, n * sizeof(float));
  unset<<<1, 1>>>(device, 4);
  setInOtherWays<<<1, 32>>>(device, 4);

  float *counted = (float *)malloc(n), onStack[16] = {};
  std::vector<float> exact(n);
  API(Memcpy)(counted, device, n * sizeof(float), API(MemcpyDeviceToHost));
  // CHECK: unseen.cu:[[@LINE-1]]:{{.*}} error: the copy writes 256 bytes of the host's memory, where there is room for 64 [out-of-bounds]
  API(Memcpy)(device, onStack + 1, sizeof onStack, API(MemcpyHostToDevice));
  // CHECK: unseen.cu:[[@LINE-1]]:{{.*}} error: the copy reads 64 bytes of the host's memory, where there is room for 60
  API(Memcpy)(exact.data(), device, n * sizeof(float), API(MemcpyDeviceToHost));
  free(counted);

  API(Malloc)(&rows, sizeof(float *));
  API(Malloc)(&rows[0], 0);
  // CHECK: unseen.cu:[[@LINE-1]]:{{.*}} error: the call stores the new address in the GPU's memory{{.*}} [host-pointer]

  unset<<<0, 1>>>(device, 0);
  if (API(GetLastError)() == API(Success)) return 2;
  void *arguments[] = {&device, &n};
  if (API(LaunchKernel)((void *)unset, 1, 4096, arguments, 0, 0) == API(Success)) return 2;
  unset<<<1, 2048>>>(device, 0);
  // CHECK: unseen.cu:[[@LINE-1]]:{{.*}} warning: unset never ran: the GPU refused a grid of (1,1,1) with blocks of (2048,1,1){{.*}} [launch-config]
  API(Free)(rows);
  API(Free)(device);
}

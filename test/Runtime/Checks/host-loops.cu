// A host loop over managed or pinned memory need not ask the runtime at each turn, yet every faulty turn is counted,
// whatever the same loop was allowed before.
//
// RUN: exits 1 gpuport run %s 2>&1 | FileCheck %s --implicit-check-not=error:

#include <cstdio>

constexpr int n = 1000;

__global__ void fill(int *v) { v[threadIdx.x] = 1; }

// Each use has a line of its own, and reads one element a turn.
#define SUM(v, from, to) for (int i = from; i < to; ++i) total += ((volatile int *)v)[i]
int total;

void sumInCallback(void *v) { SUM(v, 0, n); }

int main() {
  int *managed, *pinned, *device;
  cudaMallocManaged(&managed, n * sizeof(int));
  cudaMallocHost(&pinned, n * sizeof(int));
  cudaMalloc(&device, n * sizeof(int));
  cudaMemset(device, 0, n * sizeof(int));

  SUM(managed, 0, n + 7);
  // CHECK: host-loops.cu:[[@LINE-1]]:{{.*}} error: {{.*}}(7 times) [out-of-bounds]
  for (int round = 0; round < 2; ++round) {
    SUM(managed, 0, n);
    // CHECK: host-loops.cu:[[@LINE-1]]:{{.*}} error: the host reads managed at byte 400 while kernel fill {{.*}}32 times
    fill<<<1, 32>>>(managed + 100);
  }
  cudaDeviceSynchronize();

  for (int round = 0; round < 2; ++round) {
    SUM(pinned, 0, n);
    // CHECK: host-loops.cu:[[@LINE-1]]:{{.*}} error: the host reads pinned at byte 800 while a copy {{.*}}50 times
    cudaMemcpyAsync(pinned + 200, device, 50 * sizeof(int), cudaMemcpyDefault);
  }
  cudaDeviceSynchronize();

  // While it is uploaded, it may be read but not written.
  cudaMemcpyAsync(device, pinned + 300, 20 * sizeof(int), cudaMemcpyDefault);
  for (int i = n - 1; i >= 0; --i)
    ((volatile int *)pinned)[i] = ((volatile int *)pinned)[i] + 1;
  // CHECK: host-loops.cu:[[@LINE-1]]:{{.*}} error: the host writes pinned at byte 1276 while a copy {{.*}}20 times
  cudaDeviceSynchronize();

  fill<<<1, 5>>>(managed);
  cudaLaunchHostFunc(0, sumInCallback, managed);
  SUM(managed, 0, n);
  // CHECK: host-loops.cu:[[@LINE-1]]:{{.*}} error: the host reads managed at byte 0 while kernel fill {{.*}}5 times
  cudaDeviceSynchronize();

  for (int round = 0; round < 2; ++round) {
    SUM(managed, 0, n);
    // CHECK: host-loops.cu:[[@LINE-1]]:{{.*}} error: {{.*}}(1000 times) [use-after-free]
    if (round == 0)
      cudaFree(managed);
  }
  cudaFreeHost(pinned);
  cudaFree(device);
}

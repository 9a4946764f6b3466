// Among thousands of live streams, the one that nothing waits for is found.
//
// RUN: exits 1 gpuport run %s 2>&1 | FileCheck %s --implicit-check-not=error:

#include <cstdio>

constexpr int n = 3000, forgotten = 1234;

__global__ void bump(int *cell) { ++*cell; }
void peek(void *cell) { printf("callback %d\n", *(int *)cell); }

int main() {
  int *cells, *copies;
  cudaMallocManaged(&cells, n * sizeof(int));
  cudaMallocHost(&copies, n * sizeof(int));
  static cudaStream_t streams[n];
  cudaEvent_t event;
  cudaEventCreate(&event);
  auto bumpAll = [&] {
    for (int i = 0; i < n; ++i)
      bump<<<1, 1, 0, streams[i]>>>(cells + i);
  };
  for (cudaStream_t &stream : streams)
    cudaStreamCreate(&stream);

  bumpAll();
  for (int i = 0; i < n; ++i)
    if (i != forgotten)
      cudaStreamSynchronize(streams[i]);
  for (int i = 0; i < n; ++i)
    copies[i] = cells[i];
  // CHECK: many-streams.cu:[[@LINE-1]]:{{.*}} error: the host reads cells at byte 4936 while kernel bump

  bumpAll();
  for (int i = 0; i < n; ++i)
    if (i != forgotten) {
      cudaEventRecord(event, streams[i]);
      cudaStreamWaitEvent(streams[0], event);
    }
  for (int i = n - 1; i >= 0; --i)
    cudaMemcpyAsync(copies + i, cells + i, sizeof(int), cudaMemcpyDefault, streams[0]);
  // CHECK: many-streams.cu:[[@LINE-1]]:{{.*}} error: a copy reads cells at byte 4936 while kernel bump in another stream
  cudaDeviceSynchronize();

  // What a callback may read, the host still may not.
  bump<<<1, 1, 0, streams[1]>>>(cells);
  cudaLaunchHostFunc(streams[1], peek, cells);
  printf("%d\n", cells[0]);
  // CHECK: many-streams.cu:[[@LINE-1]]:{{.*}} error: the host reads cells at byte 0 while kernel bump
  cudaFree(cells);
  cudaFreeHost(copies);
}

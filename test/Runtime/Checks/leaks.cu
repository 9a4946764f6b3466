// Memory that is never freed is a warning, once for each line.
//
// RUN: gpuport run %s 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: exits 1 gpuport run %s --werror

int main() {
  float *kept, *freed;
  for (int i = 0; i < 3; ++i)
    cudaMalloc(&kept, 16);
  // CHECK: leaks.cu:[[@LINE-1]]:{{.*}} warning: kept, of 16 bytes, is never freed (3 times) [device-leak]
  cudaMallocHost(&freed, 16);
  cudaFreeHost(freed);
}

// With a per-thread default stream, stream 0 no longer orders other streams.
// RUN: gpuport run %s
// RUN: exits 1 gpuport run -DCUDA_API_PER_THREAD_DEFAULT_STREAM %s 2>&1 | FileCheck %s
// RUN: sed -f %S/Inputs/to-hip.sed %s > %t.hip
// RUN: exits 1 gpuport run -DHIP_API_PER_THREAD_DEFAULT_STREAM %t.hip 2>&1 | FileCheck %s

__global__ void set(int *v) { *v = 1; }

int main() {
  int *device, host;
  cudaStream_t stream;
  cudaMalloc(&device, sizeof(int));
  cudaStreamCreate(&stream);
  set<<<1, 1, 0, stream>>>(device);
  // CHECK: :[[@LINE+1]]:{{.*}}missing-sync
  cudaMemcpy(&host, device, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(device);
}

// With a per-thread default stream, stream 0 no longer orders other streams.
// Each vendor's macro does to launches what it does under that vendor's compiler.
// RUN: gpuport run %s
// RUN: exits 1 gpuport run --default-stream per-thread %s 2>&1 | FileCheck %s --check-prefixes=LAUNCH,COPY
// RUN: exits 1 gpuport run -DCUDA_API_PER_THREAD_DEFAULT_STREAM %s 2>&1 | FileCheck %s --check-prefixes=LAUNCH,COPY
// RUN: gpuport cc --default-stream per-thread %s -o %t && (%t || true) 2>&1 | FileCheck %s --check-prefixes=LAUNCH,COPY
// RUN: sed -f %S/Inputs/to-hip.sed %s > %t.hip
// RUN: gpuport cc -fgpu-default-stream=per-thread %t.hip -o %t && (%t || true) 2>&1 | FileCheck %s --check-prefixes=LAUNCH,COPY
// RUN: exits 1 gpuport run -DHIP_API_PER_THREAD_DEFAULT_STREAM %t.hip 2>&1 | FileCheck %s --check-prefix=COPY --implicit-check-not=error:
// RUN: gpuport translate --default-stream per-thread %s -o %t.port.hip && grep hipMemcpy %t.port.hip
// RUN: exits 2 gpuport run --default-stream=mine %s

__global__ void set(int *v) { *v = 1; }
// LAUNCH: :[[@LINE+1]]:{{.*}}error:{{.*}}missing-sync
__global__ void add(int *v) { *v += 1; }

int main() {
  int *device, host;
  cudaStream_t stream;
  cudaMalloc(&device, sizeof(int));
  cudaStreamCreate(&stream);
  set<<<1, 1>>>(device);
  add<<<1, 1, 0, stream>>>(device);
  // COPY: :[[@LINE+1]]:{{.*}}error:{{.*}}missing-sync
  cudaMemcpy(&host, device, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(device);
}

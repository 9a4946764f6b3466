// A bad pointer given to the API is reported at the line of the call.
// RUN: exits 1 gpuport run %s 2>&1 | FileCheck %s

#include <cublas_v2.h>

__constant__ int taps[4];

__global__ void fetch(cudaTextureObject_t texture, int *out) { *out = tex1Dfetch<int>(texture, 0); }

int main(int argc, char **) {
  int host[64] = {}, *values, *gone;
  cudaMalloc(&values, 100);
  cudaMalloc(&gone, 100);
  cudaFree(gone);

  // CHECK: faults.cu:[[@LINE+1]]:{{.*}} the copy writes 256 bytes of values, but it has 100 bytes, allocated at {{.*}}faults.cu:12 [out-of-bounds]
  cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice);
  // CHECK: faults.cu:[[@LINE+1]]:{{.*}} the fill writes 8 bytes from byte 96 of values{{.*}} [out-of-bounds]
  cudaMemset(values + 24, 0, 8);
  // CHECK: faults.cu:[[@LINE+1]]:{{.*}} the copy writes 20 bytes of taps, but it has 16 bytes{{.*}} [out-of-bounds]
  cudaMemcpyToSymbol(taps, host, 20);
  // CHECK: faults.cu:[[@LINE+1]]:{{.*}} the copy reads gone, which was freed at {{.*}}faults.cu:14 [use-after-free]
  cudaMemcpy(host, gone, 4, cudaMemcpyDeviceToHost);
  // CHECK: faults.cu:[[@LINE+1]]:{{.*}} the call frees gone{{.*}} [use-after-free]
  cudaFree(gone);
  // CHECK: faults.cu:[[@LINE+1]]:{{.*}} the copy writes the host's own memory{{.*}} [host-pointer]
  cudaMemcpy(host, values, 4, cudaMemcpyHostToDevice);
  // CHECK: faults.cu:[[@LINE+1]]:{{.*}} the call frees the host's own memory{{.*}} [host-pointer]
  cudaFree(host);

  // Each of these two ends the device's work.
  if (argc > 1) {
    // RUN: exits 1 gpuport run %s -- texture 2>&1 | FileCheck %s --check-prefix=TEXTURE
    // TEXTURE: faults.cu:[[@LINE+1]]:{{.*}} fetch uses a texture or surface object that was destroyed, or never created
    fetch<<<1, 1>>>(0, values);
  }
  cublasHandle_t handle;
  cublasCreate(&handle);
  float alpha = 2;
  cudaMemset(values, 0, 20);
  // CHECK: faults.cu:[[@LINE+1]]:{{.*}} scal reads byte 20 of values, which nothing has written [uninitialized-read]
  cublasSscal(handle, 20, &alpha, (float *)values, 1);
  // CHECK: faults.cu:[[@LINE+1]]:{{.*}} scal reads 104 bytes of values{{.*}} [out-of-bounds]
  cublasSscal(handle, 26, &alpha, (float *)values, 1);
  cudaDeviceReset();
}

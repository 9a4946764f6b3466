// Calls that ROCm refuses succeed in the port, however their arguments are spelled.
// RUN: same-when-ported %s %t
#include <cstdio>
#include <cublas_v2.h>
#include <cuda_profiler_api.h>

#define SET_LIMIT(...) cudaDeviceSetLimit(__VA_ARGS__)

__global__ void nothing() {}

static int limit(cudaLimit which, size_t bytes) { return cudaDeviceSetLimit(which, bytes); }

template <typename Compute> static void multiply(cublasHandle_t handle, float *m, Compute type, int algorithm) {
  float one = 1;
  int status = cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, &one, m, CUDA_R_32F, 1, m, CUDA_R_32F, 1,
                            &one, m + 1, CUDA_R_32F, 1, type, (cublasGemmAlgo_t)algorithm);
  cudaDeviceSynchronize();
  printf("%d %g\n", status, m[1]);
}

int main() {
  size_t bytes = 0;
  printf("%d\n", cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 8 << 20));
  printf("%d\n", SET_LIMIT(cudaLimitPrintfFifoSize, 4 << 20));
  printf("%d\n", limit(cudaLimitPrintfFifoSize, 16 << 20) + limit(cudaLimitMallocHeapSize, 32 << 20));
  for (cudaLimit which : {cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize}) {
    int status = cudaDeviceGetLimit(&bytes, which);
    printf("%d %zu\n", status, bytes);
  }
  cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 32);
  cudaDeviceGetLimit(&bytes, cudaLimitMaxL2FetchGranularity);
  int tcc = 1;
  printf("%zu %d\n", bytes, cudaDeviceGetAttribute(&tcc, cudaDevAttrTccDriver, 0));
  printf("%d %d %d %d\n", tcc, cudaProfilerStart(), cudaProfilerStop(), cudaFreeAsync(nullptr, 0));
  printf("%d\n", cudaFuncSetAttribute(nothing, cudaFuncAttributePreferredSharedMemoryCarveout,
                                      cudaSharedmemCarveoutMaxL1));
  cudaStreamCaptureStatus capture;
  printf("%d\n", cudaStreamGetCaptureInfo(0, &capture));

  cublasHandle_t handle;
  cublasCreate(&handle);
  printf("%d\n", cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH));
  for (cublasMath_t mode : {CUBLAS_PEDANTIC_MATH, CUBLAS_TENSOR_OP_MATH})
    printf("%d\n", cublasSetMathMode(handle, mode));
  float *m;
  cudaMallocManaged(&m, 2 * sizeof *m);
  m[0] = 3, m[1] = 0;
  multiply(handle, m, CUBLAS_COMPUTE_32F_FAST_16F, -1);
  multiply(handle, m, CUBLAS_COMPUTE_32F_PEDANTIC, 99);
  multiply(handle, m, CUDA_R_32F, CUBLAS_GEMM_DEFAULT);
  cublasDestroy(handle);
  cudaFree(m);
  printf("%d\n", cudaGetLastError());
}

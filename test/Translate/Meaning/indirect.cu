// A function that is passed by address or pasted together gets the same stand-in as one that is called.
// RUN: same-when-ported %s %t
#include <cstdio>
#include <cublas_v2.h>

#define SHOW(...) printf("%d\n", int((__VA_ARGS__)))
#define RUNTIME(name) cuda##name
#define BLAS(name, ...) cublas##name(__VA_ARGS__)
#define ATTRIBUTE(name) cudaDevAttr##name
#define CALL(function, ...) function(__VA_ARGS__)

template <class F, class... Arguments> int call(F function, Arguments... arguments) { return function(arguments...); }

__global__ void architecture() {
#ifdef __CUDA_ARCH__
  printf("%d\n", __CUDA_ARCH__);
#endif
}

int main() {
  architecture<<<1, 1>>>();
  cudaDeviceSynchronize();
  int value = -1;
  SHOW(call(cudaDeviceGetAttribute, &value, ATTRIBUTE(ComputeCapabilityMinor), 0), value);
  SHOW(call(cudaDeviceGetAttribute, &value, ATTRIBUTE(WarpSize), 0), value);
  SHOW(RUNTIME(DeviceGetAttribute)(&value, ATTRIBUTE(ComputeCapabilityMinor), 0), value);
  SHOW(cudaDeviceGetAttribute(&value, ATTRIBUTE(WarpSize), 0), value);
  SHOW(cudaDeviceGetAttribute(&value, ATTRIBUTE(ComputeCapabilityMinor), 0), value);
  cudaDeviceProp device;
  SHOW(call(cudaGetDeviceProperties, &device, 0), device.minor);
  SHOW(RUNTIME(GetDeviceProperties)(&device, 0), device.minor);

  size_t bytes = 0;
  SHOW(call(cudaDeviceSetLimit, cudaLimitPrintfFifoSize, 4 << 20));
  SHOW(RUNTIME(DeviceSetLimit)(cudaLimitPrintfFifoSize, 8 << 20));
  SHOW(call(cudaDeviceGetLimit, &bytes, cudaLimitPrintfFifoSize), bytes);

  cublasHandle_t handle;
  cublasCreate(&handle);
  SHOW(call(cublasSetMathMode, handle, CUBLAS_TF32_TENSOR_OP_MATH));
  SHOW(BLAS(SetMathMode, handle, CUBLAS_TF32_TENSOR_OP_MATH));
  SHOW(CALL(cublasSetMathMode, handle, CUBLAS_TF32_TENSOR_OP_MATH));
  float *m, one = 1;
  cudaMallocManaged(&m, 2 * sizeof *m);
  m[0] = 3, m[1] = 0;
  cublasStatus_t (*multiply)(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, const void *,
                             const void *, cudaDataType, int, const void *, cudaDataType, int, const void *, void *,
                             cudaDataType, int, cublasComputeType_t, cublasGemmAlgo_t) = cublasGemmEx;
  SHOW(call(multiply, handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, &one, m, CUDA_R_32F, 1, m, CUDA_R_32F, 1, &one,
            m + 1, CUDA_R_32F, 1, CUBLAS_COMPUTE_32F_FAST_TF32, CUBLAS_GEMM_DEFAULT_TENSOR_OP));
  SHOW(cudaDeviceSynchronize(), m[1]);
  cudaFree(m);
  cublasDestroy(handle);
}

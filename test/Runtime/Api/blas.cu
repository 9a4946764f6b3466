// cuBLAS's routines give what they give on an H100. The data are small whole
// numbers, so that the order of a sum cannot change it.
// RUN: gpuport run %s | diff %S/Inputs/blas.h100 -
// hipBLAS numbers its statuses otherwise, and prints nothing.
// RUN: sed -f %S/Inputs/to-hip.sed %s > %t.hip
// RUN: sed '/On entry/d; s/status 7/status 3/; /^Hgemm/d; /^CUBLAS/d' %S/Inputs/blas.h100 > %t.expected
// RUN: gpuport run -DHIPBLAS_V2 %t.hip | diff %t.expected -

#include <cstdio>
#include <cublas_v2.h>
#include <cuda_fp16.h>

constexpr int Size = 64;

static cublasHandle_t handle;

template <typename T> static T *make(int seed) {
  T values[Size], *device;
  for (int i = 0; i < Size; ++i)
    values[i] = T(float((i * seed + 3) % 11 - 5));
  cudaMalloc(&device, sizeof values);
  cublasSetVector(Size, sizeof(T), values, 1, device, 1);
  return device;
}

template <typename T> static void show(const char *name, cublasStatus_t status, T *device) {
  T values[Size];
  cublasGetMatrix(8, 8, sizeof(T), device, 8, values, 8);
  double sum = 0;
  for (int i = 0; i < Size; ++i)
    sum += (i + 1) * double(values[i]);
  printf("%s: status %d, first %g, checksum %.6g\n", name, status, double(values[0]), sum);
}

// Each call gets new operands a and b, and c to write.
#define RUN(T, name, ...)                                                      \
  {                                                                            \
    [[maybe_unused]] T *a = make<T>(3), *b = make<T>(7), *c = make<T>(5);      \
    [[maybe_unused]] T alpha = T(2.0f), beta = T(-1.0f), zero = T(0.0f);       \
    show(#name, cublas##name(handle, __VA_ARGS__), c);                         \
  }
#define BOTH(name, ...) RUN(float, S##name, __VA_ARGS__) RUN(double, D##name, __VA_ARGS__)

const cublasOperation_t N = CUBLAS_OP_N, T_ = CUBLAS_OP_T;
const cublasFillMode_t Lower = CUBLAS_FILL_MODE_LOWER, Upper = CUBLAS_FILL_MODE_UPPER;

template <typename T> static T **batch(T *first) {
  T *pointers[] = {first + 20, first}, **device;
  cudaMalloc(&device, sizeof pointers);
  cudaMemcpy(device, pointers, sizeof pointers, cudaMemcpyHostToDevice);
  return device;
}

static void reductions() {
  float *a = make<float>(3), *b = make<float>(7), dot, norm, sum;
  int most, least;
  cublasSdot(handle, 20, a, 2, b, -3, &dot);
  cublasSnrm2(handle, 30, a, 2, &norm);
  cublasSasum(handle, 30, a, 1, &sum);
  cublasIsamax(handle, 30, a, 1, &most);
  cublasIsamin(handle, 30, a, 1, &least);
  printf("dot %g, norm %.4f, sum %g, most %d, least %d\n", dot, norm, sum, most, least);
  cublasSdot(handle, 0, a, 1, b, 1, &dot);
  cublasIsamax(handle, 0, a, 1, &most);
  printf("of nothing: %g %d\n", dot, most);
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  BOTH(dot, 9, a, 1, b, 1, c)
  BOTH(axpy, 9, b + 1, a, 1, c, 1)
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);
}

static void mixed() {
  __half *a = make<__half>(3), *b = make<__half>(7);
  float *c = make<float>(5), alpha = 2, beta = -1;
  show("GemmEx", cublasGemmEx(handle, T_, N, 4, 3, 5, &alpha, a, CUDA_R_16F, 6, b, CUDA_R_16F, 5, &beta,
                              c, CUDA_R_32F, 7, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT), c);
  show("GemmStridedBatchedEx",
       cublasGemmStridedBatchedEx(handle, N, N, 4, 3, 5, &alpha, a, CUDA_R_16F, 4, 20, b, CUDA_R_16F, 5, 0, &beta,
                                  c, CUDA_R_32F, 4, 12, 3, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT), c);
  signed char *p = make<signed char>(3), *q = make<signed char>(7);
  int *r = make<int>(5), one = 1;
  show("GemmEx int8", cublasGemmEx(handle, T_, N, 4, 4, 8, &one, p, CUDA_R_8I, 8, q, CUDA_R_8I, 8, &one,
                                   r, CUDA_R_32I, 4, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT), r);
}

int main() {
  cublasCreate(&handle);
  BOTH(axpy, 10, &alpha, a, 2, c, 3)
  BOTH(axpy, 10, &alpha, a, -2, c, 1)
  BOTH(axpy, -1, &alpha, a, 1, c, 1)
  BOTH(scal, 10, &alpha, c, 2)
  BOTH(scal, 10, &alpha, c, -1)
  BOTH(copy, 10, a, 1, c, 4)
  BOTH(swap, 10, a, 2, c, 1)
  reductions();
  BOTH(gemv, N, 4, 5, &alpha, a, 6, b, 1, &beta, c, 2)
  BOTH(gemv, T_, 4, 5, &alpha, a, 6, b, 2, &zero, c, 1)
  BOTH(ger, 4, 5, &alpha, a, 1, b, 2, c, 7)
  BOTH(gemm, N, N, 4, 3, 5, &alpha, a, 6, b, 5, &beta, c, 7)
  BOTH(gemm, T_, T_, 4, 3, 5, &alpha, a, 6, b, 3, &zero, c, 4)
  BOTH(gemm, N, N, 4, 3, 0, &alpha, a, 6, b, 5, &beta, c, 7)
  BOTH(gemm, N, N, 4, 3, 5, &alpha, a, 3, b, 5, &beta, c, 7)
  BOTH(gemm, N, N, -4, 3, 5, &alpha, a, 6, b, 5, &beta, c, 7)
  BOTH(gemmStridedBatched, N, T_, 4, 3, 2, &alpha, a, 4, 8, b, 3, 6, &beta, c, 4, 16, 3)
  BOTH(gemmBatched, N, N, 4, 3, 2, &alpha, batch(a), 4, batch(b), 3, &beta, batch(c), 4, 2)
  BOTH(geam, T_, N, 4, 3, &alpha, a, 5, &beta, b, 4, c, 6)
  BOTH(syrk, Lower, N, 4, 3, &alpha, a, 5, &beta, c, 6)
  BOTH(trsm, CUBLAS_SIDE_LEFT, Upper, N, CUBLAS_DIAG_UNIT, 4, 3, &alpha, a, 5, c, 6)
  BOTH(trsm, CUBLAS_SIDE_RIGHT, Lower, T_, CUBLAS_DIAG_UNIT, 4, 3, &alpha, a, 5, c, 6)
#ifndef __HIP__
  RUN(__half, Hgemm, N, N, 4, 3, 5, &alpha, a, 6, b, 5, &beta, c, 7)
#endif
  mixed();
#ifndef __HIP__
  for (int code : {0, 1, 3, 7, 13, 15})
    printf("%s: %s\n", cublasGetStatusName(cublasStatus_t(code)), cublasGetStatusString(cublasStatus_t(code)));
#endif
  cublasDestroy(handle);
  cudaDeviceReset();
}

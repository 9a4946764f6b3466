// A product that is spread over the cores is right, and has the same bits with any number of them.
//
// RUN: gpuport cc %s -o %t
// RUN: env GPUPORT_THREADS=1 %t > %t.one
// RUN: env GPUPORT_THREADS=3 %t | diff - %t.one
// RUN: FileCheck %s --input-file=%t.one
// CHECK-COUNT-4: wrong 0, padding changed 0, digest

#include <cmath>
#include <cstdio>
#include <cstring>
#include <cublas_v2.h>

int main() {
  const int m = 801, n = 395, k = 37, leading = 810, size = leading * leading;
  float *a, *b, *c, alpha = 0.5f, beta = 2;
  for (float **matrix : {&a, &b, &c})
    cudaMallocManaged(matrix, size * sizeof(float));
  for (int i = 0; i < size; ++i) {
    a[i] = i % 101 / 97.f;
    b[i] = i % 89 / 83.f;
  }
  cublasHandle_t handle;
  cublasCreate(&handle);
  for (cublasOperation_t onA : {CUBLAS_OP_N, CUBLAS_OP_T})
    for (cublasOperation_t onB : {CUBLAS_OP_N, CUBLAS_OP_T}) {
      for (int i = 0; i < size; ++i)
        c[i] = 1;
      cublasSgemm(handle, onA, onB, m, n, k, &alpha, a, leading, b, leading, &beta, c, leading);
      cudaDeviceSynchronize();
      unsigned wrong = 0, changed = 0, digest = 0;
      for (int i = 0; i < size; ++i) {
        int row = i % leading, column = i / leading;
        unsigned bits;
        memcpy(&bits, c + i, sizeof bits);
        digest = digest * 31 + bits;
        if (row >= m || column >= n) {
          changed += c[i] != 1;
          continue;
        }
        double sum = 0;
        for (int j = 0; j < k; ++j)
          sum += a[onA ? row * leading + j : j * leading + row] * b[onB ? j * leading + column : column * leading + j];
        wrong += std::fabs(c[i] - (alpha * sum + beta)) > 1e-4;
      }
      printf("wrong %u, padding changed %u, digest %x\n", wrong, changed, digest);
    }
  cublasDestroy(handle);
  for (float *matrix : {a, b, c})
    cudaFree(matrix);
}

// One product of two matrices of 4096 by 4096.
#include <cstdio>
#include <cublas_v2.h>
#include <vector>

int main() {
  const int n = 4096;
  const size_t bytes = sizeof(float) * n * n;
  std::vector<float> host(n * n, 0.5f);
  float *a, *c, alpha = 1, beta = 0;
  cudaMalloc(&a, bytes);
  cudaMalloc(&c, bytes);
  cudaMemcpy(a, host.data(), bytes, cudaMemcpyHostToDevice);
  cublasHandle_t handle;
  cublasCreate(&handle);
  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &alpha, a, n, a, n, &beta, c, n);
  cublasDestroy(handle);
  cudaMemcpy(host.data(), c, bytes, cudaMemcpyDeviceToHost);
  cudaFree(a);
  cudaFree(c);
  printf("%g\n", host.back());
  return host.back() != n / 4;
}

// What cuBLAS and cuRAND achieve. Link with -lcublas -lcurand.

#include "measure.h"

#include <cublas_v2.h>
#include <curand.h>

int main() {
  cublasHandle_t Blas;
  cublasCreate(&Blas);
  curandGenerator_t Generator;
  curandCreateGenerator(&Generator, CURAND_RNG_PSEUDO_DEFAULT);
  constexpr size_t Most = 64 * MiB;
  auto *A = zeroed<float>(Most), *B = zeroed<float>(Most),
       *C = zeroed<float>(Most);
  float One = 1, Zero = 0, Result;
  double WideOne = 1, WideZero = 0;

  for (int N : {64, 256, 512, 1024, 2048, 4096}) {
    auto Product = [&](const char *Name, cudaDataType Type,
                       cublasComputeType_t Compute) {
      bool IsWide = Type == CUDA_R_64F;
      double Time = byEvents([&] {
        cublasGemmEx(Blas, CUBLAS_OP_N, CUBLAS_OP_N, N, N, N,
                     IsWide ? (void *)&WideOne : &One, A, Type, N, B, Type, N,
                     IsWide ? (void *)&WideZero : &Zero, C, Type, N, Compute,
                     CUBLAS_GEMM_DEFAULT);
      });
      show(with(Name, N), Time, 2.0 * N * N * N / Time / 1000, "GFLOP/s");
    };
    Product("gemm_float", CUDA_R_32F, CUBLAS_COMPUTE_32F);
    Product("gemm_double", CUDA_R_64F, CUBLAS_COMPUTE_64F);
    Product("gemm_half", CUDA_R_16F, CUBLAS_COMPUTE_32F);
    showRate(with("gemv", N), byEvents([&] {
               cublasSgemv(Blas, CUBLAS_OP_N, N, N, &One, A, N, B, 1, &Zero, C,
                           1);
             }),
             4.0 * N * N);
  }
  for (size_t N : {KiB, MiB, Most}) {
    showRate(with("axpy", N),
             byEvents([&] { cublasSaxpy(Blas, N, &One, A, 1, B, 1); }), 12 * N);
    showRate(with("dot", N),
             byEvents([&] { cublasSdot(Blas, N, A, 1, B, 1, &Result); }),
             8 * N);
    showRate(with("uniform", N),
             byEvents([&] { curandGenerateUniform(Generator, C, N); }), 4 * N);
    showRate(with("normal", N),
             byEvents([&] { curandGenerateNormal(Generator, C, N, 0, 1); }),
             4 * N);
  }
}

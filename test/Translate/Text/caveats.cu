// What is ported but may compute something else is reported at its line.
// RUN: gpuport %s --checks=-all -o %t.cpp 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: grep -q '1, HIPBLAS_COMPUTE_32F, HIPBLAS_GEMM_DEFAULT' %t.cpp
#include <cublas_v2.h>
#include <cub/block/block_load.cuh>

__global__ void kernel(int *v) {
  int lane = threadIdx.x % 32, items[2];
  // CHECK: :[[@LINE+1]]:{{.*}} warning: this meets lanes that are in the other branch
  if (lane & 1) v[lane] = __shfl_xor_sync(~0u, 2, 1);
  else v[lane] = __shfl_xor_sync(~0u, 3, 1);
  if (threadIdx.x / 32 == 1) v[lane] = __shfl_xor_sync(~0u, 2, 1);
  else v[lane] = __shfl_xor_sync(~0u, 3, 1);
  if (lane < 16) v[lane] = __shfl_xor_sync(0xffff, 2, 1);
  else v[lane] = __shfl_xor_sync(0xffff0000, 3, 1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: hipCUB stripes over the wavefront
  cub::LoadDirectWarpStriped(threadIdx.x, v, items);
}

void multiply(cublasHandle_t handle, float *a, const float *one) {
  cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, one, a, CUDA_R_32F, 1, a, CUDA_R_32F, 1, one,
               a + 1, CUDA_R_32F, 1, CUDA_R_32F, CUBLAS_GEMM_DEFAULT);
}

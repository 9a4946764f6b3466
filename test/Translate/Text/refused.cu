// What ROCm refuses or lacks, and a port cannot make up for, is reported with its reason.
// RUN: exits 1 gpuport %s -o %t.cpp 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=PORT < %t.cpp
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda.h>

void refused(cublasHandle_t blas, cudaMipmappedArray_t *mipmaps, void *p, float one) {
  // CHECK-DAG: :[[@LINE+1]]:3: warning: ROCm refuses a stack of more than 131004 bytes
  cudaDeviceSetLimit(cudaLimitStackSize, 256 * 1024);
  // CHECK-DAG: :[[@LINE+1]]:3: warning: ROCm refuses to allocate 0 bytes
  cudaMallocManaged(&p, 0);
  // CHECK-DAG: :[[@LINE+1]]:3: warning: hipBLAS refuses to multiply 8-bit integers into floats
  cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, 4, 4, 4, &one, p, CUDA_R_8I, 4, p, CUDA_R_8I, 4, &one, p,
               CUDA_R_32F, 4, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: a handle of hipBLAS is not also one of hipBLASLt
  cublasLtHandle_t light = (cublasLtHandle_t)blas;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: hipBLASLt heeds this order
  cublasLtOrder_t order = CUBLASLT_ORDER_ROW;
  // CHECK-DAG: :[[@LINE+1]]:3: error: 'cudaExternalMemoryGetMappedMipmappedArray' is not ported: a port keeps its textures
  cudaExternalMemoryGetMappedMipmappedArray(mipmaps, nullptr, nullptr);
  // CHECK-DAG: :[[@LINE+1]]:3: warning: 'hipStreamGetId' needs ROCm 7 or later
  cudaStreamGetId(0, nullptr);
}

int blocksOf(CUfunction kernel, CUdeviceptr pointer) {
  int blocks;
  // PORT: {{^  }}hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel,
  cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, 256, 0);
  // PORT: {{^  }}hipPointerGetAttribute(&blocks, HIP_POINTER_ATTRIBUTE_MEMORY_TYPE,
  cuPointerGetAttribute(&blocks, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, pointer);
  return blocks;
}

// What ROCm refuses although it compiles, and CUDA takes.
// RUN: gpuport run %s | FileCheck %s --check-prefixes=CHECK,%if rocm-6 %{ROCM6%} %else %{ROCM7%}

#define HIPBLAS_V2
#include <hip/hip_runtime.h>
#include <hipblas/hipblas.h>

#include "Inputs/show.h"

static const char *nameOf(hipblasStatus_t status) { return hipblasStatusToString(status); }

int main() {
  size_t bytes;
  int value;
  float *data, one = 1;
  SHOW(hipDeviceSetLimit(hipLimitPrintfFifoSize, 1 << 20));  // CHECK: hipErrorUnsupportedLimit
  SHOW(hipDeviceGetLimit(&bytes, hipLimitPrintfFifoSize));   // CHECK-NEXT: hipErrorUnsupportedLimit
  SHOW(hipDeviceSetLimit(hipLimitMallocHeapSize, 1 << 24));  // CHECK-NEXT: hipSuccess
  SHOW(hipDeviceSetLimit(hipLimitStackSize, 131004));        // CHECK-NEXT: hipSuccess
  SHOW(hipDeviceSetLimit(hipLimitStackSize, 131005));        // CHECK-NEXT: hipErrorInvalidValue
  SHOW(hipProfilerStart());                                  // CHECK-NEXT: hipErrorNotSupported
  SHOW(hipMallocManaged(&data, 0));                          // CHECK-NEXT: hipErrorInvalidValue
  SHOW(hipDeviceGetAttribute(&value, hipDeviceAttributeTccDriver, 0)); // CHECK-NEXT: hipErrorInvalidValue
  SHOW(hipFreeAsync(nullptr, 0));
  // ROCM6-NEXT: hipErrorInvalidValue
  // ROCM7-NEXT: hipSuccess

  hipGraph_t graph;
  hipGraphExec_t executable;
  hipGraphCreate(&graph, 0);
  // CHECK-NEXT: hipErrorInvalidValue
  SHOW(hipGraphInstantiateWithFlags(&executable, graph, hipGraphInstantiateFlagUpload));
  hipGraphDestroy(graph);

  hipblasHandle_t handle;
  hipblasCreate(&handle);
  SHOW(hipblasSetMathMode(handle, HIPBLAS_TF32_TENSOR_OP_MATH)); // CHECK-NEXT: STATUS_NOT_SUPPORTED
  SHOW(hipblasSetMathMode(handle, HIPBLAS_DEFAULT_MATH));        // CHECK-NEXT: STATUS_SUCCESS
  hipMalloc(&data, 8);
  hipMemset(data, 0, 8);
  auto multiply = [&](hipblasComputeType_t type, int algorithm = HIPBLAS_GEMM_DEFAULT) {
    return hipblasGemmEx(handle, HIPBLAS_OP_N, HIPBLAS_OP_N, 1, 1, 1, &one, data, HIP_R_32F, 1, data, HIP_R_32F,
                         1, &one, data + 1, HIP_R_32F, 1, type, hipblasGemmAlgo_t(algorithm));
  };
  SHOW(multiply(HIPBLAS_COMPUTE_32F));           // CHECK-NEXT: STATUS_SUCCESS
  SHOW(multiply(HIPBLAS_COMPUTE_32F_FAST_TF32)); // CHECK-NEXT: STATUS_NOT_SUPPORTED
  SHOW(multiply(HIPBLAS_COMPUTE_32F, 99));       // CHECK-NEXT: STATUS_INVALID_ENUM
  hipblasDestroy(handle);
  hipFree(data);
}

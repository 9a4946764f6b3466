// What is ported but may compute something else is reported at its line.
// RUN: gpuport %s --checks=-all -o %t.cpp 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: grep -q '1, HIPBLAS_COMPUTE_32F, HIPBLAS_GEMM_DEFAULT' %t.cpp
// RUN: FileCheck %s --check-prefix=KEPT --input-file=%t.cpp
#include <cublas_v2.h>

__global__ void kernel(int *v) {
  int lane = threadIdx.x % 32;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: this meets lanes that are in the other branch
  if (lane & 1) v[lane] = __shfl_xor_sync(~0u, 2, 1);
  else v[lane] = __shfl_xor_sync(~0u, 3, 1);
  if (threadIdx.x / 32 == 1) v[lane] = __shfl_xor_sync(~0u, 2, 1);
  else v[lane] = __shfl_xor_sync(~0u, 3, 1);
  if (threadIdx.x < 2 * 32 || threadIdx.x < blockDim.x / 2) v[lane] = __shfl_xor_sync(~0u, 2, 1);
  else v[lane] = __shfl_xor_sync(~0u, 3, 1);
  if (lane < 16) v[lane] = __shfl_xor_sync(0xffff, 2, 1);
  else v[lane] = __shfl_xor_sync(0xffff0000, 3, 1);
}

void multiply(cublasHandle_t handle, float *a, const float *one) {
  cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, one, a, CUDA_R_32F, 1, a, CUDA_R_32F, 1, one,
               a + 1, CUDA_R_32F, 1, CUDA_R_32F, CUBLAS_GEMM_DEFAULT);
}

// Another build may choose other types, or take this branch.
typedef float real;
#define REAL float
// KEPT: {{^}}__device__ real root(real *p, REAL x) { return rsqrt(p[0]) + exp10(x); }
__device__ real root(real *p, REAL x) { return rsqrt(p[0]) + exp10(x); }
#ifndef __CUDACC__
// KEPT: {{^}}struct float3 {
struct float3 { float x, y, z; };
#endif

// Templates that are never instantiated.
template <class T> __global__ void pick(T *p) {
  if ([&] { T one(1); return one > *p; }()) *p = 1; else *p = 2;
}
template <class V> bool launch(V &v) {
  for (int i = 0; i < 3; ++i) pick<<<v.size(), 32>>>(v.data());
  return cudaGetLastError();
}

// KEPT: T my_min(T a, T b)
template <class T> __device__ T min(T a, T b) { return a < b ? a : b; }
// KEPT: return my_min<short>(a, 2);
__device__ short least(short a) { return min<short>(a, 2); }

template <class T> struct Box { T held; __device__ Box() {} };
template <class T> __global__ void share(T *p) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: a member of 'box' may be read before it is set
  Box<T> box;
  if (threadIdx.x == 0) box.held = *p;
  p[threadIdx.x] = __shfl_sync(~0u, box.held, 0);
}
template __global__ void share(int *);

#define BLAS(name, ...) cublas##name(__VA_ARGS__)
// CHECK: :[[@LINE-1]]:{{.*}} warning: AMD's library refuses most compute types for 'cublasGemmEx', pasted here
void pasted(cublasHandle_t handle, float *a) {
  BLAS(GemmEx, handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, a, a, CUDA_R_32F, 1, a, CUDA_R_32F, 1, a, a + 1, CUDA_R_32F, 1,
       CUBLAS_COMPUTE_32F_FAST_TF32, CUBLAS_GEMM_DEFAULT);
}

struct Body {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: HIP aligns 'place' to 32 bytes and CUDA to 16, so the struct grows from its 48 bytes
  double4 place;
  int id;
};
struct Even { double4 place, speed[2]; float4 colour, shade; };
struct Indirect { double4 *places; int count; };

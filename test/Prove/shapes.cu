// A proof holds across launch shapes, wavefront widths, orders of summation and fused kernels.
// RUN: prove-both-ways %s %t | FileCheck %s
// CHECK: shapes: equivalent

#include "Harness.h"

#ifdef PORT
template <class T, class Combine> __global__ void reduce(const T *in, T *out, Combine combine) {
  __shared__ T waves[8];
  T own = in[threadIdx.x];
  for (int distance = warpSize / 2; distance; distance /= 2)
    own = combine(own, __shfl_xor(own, distance));
  waves[threadIdx.x / warpSize] = own;
  __syncthreads();
  for (int wave = 1; threadIdx.x == 0 && wave < kCount / warpSize; ++wave)
    *out = own = combine(waves[wave], own);
}
#else
template <class T, class Combine> __global__ void reduce(const T *in, T *out, Combine combine) {
  __shared__ T tree[kCount];
  int t = threadIdx.x;
  tree[t] = in[t];
  for (int half = kCount / 2; half >= 32; half /= 2) {
    __syncthreads();
    if (t < half)
      tree[t] = combine(tree[t], tree[t + half]);
  }
  if (t >= 32)
    return;
  T own = tree[t];
  for (int distance = 16; distance; distance /= 2)
    own = combine(own, __shfl_down_sync(0xffffffff, own, distance));
  if (t == 0)
    *out = own;
}
#endif

__global__ void scale(const float *in, float *out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }
__global__ void shift(float *data) { data[threadIdx.x] += 1; }
__global__ void both(const float *in, float *out) { out[threadIdx.x] = 2 * in[threadIdx.x] + 1; }

int main() {
  float *a = upload(1.0f);
  double *d = upload(2.0);
  long long *k = upload(3LL);
  // CHECK: proved {{.*}} 'sum' {{.*}} as real numbers
  RESULT(double, sum, reduce<<<1, kCount>>>(d, sum, [] __device__(double x, double y) { return x + y; }))
  // CHECK: proved {{.*}} 'count' {{.*}} exactly
  RESULT(long long, count, reduce<<<1, kCount>>>(k, count, [] __device__(long long x, long long y) { return x + y; }))
  // CHECK: proved {{.*}} 'least' {{.*}} exactly
  RESULT(float, least, reduce<<<1, kCount>>>(a, least, [] __device__(float x, float y) { return x < y ? x : y; }))
  // CHECK: proved {{.*}} 'total' {{.*}} as real numbers
  EACH(float, total, atomicAdd(total, a[EITHER(i, 255 - i)]))
#ifdef PORT
  RESULT(float, fused, both<<<1, kCount>>>(a, fused))
#else
  // CHECK: proved {{.*}} 'fused' {{.*}} by the same operations
  RESULT(float, fused, scale<<<1, kCount>>>(a, fused); shift<<<1, kCount>>>(fused))
#endif
}

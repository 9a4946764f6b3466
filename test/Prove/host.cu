// What the host makes of results is no part of a proof, so it says so where that could matter.
// RUN: prove-both-ways %s %t | FileCheck %s
// CHECK: proved {{.*}} 'partial' {{.*}} as real numbers
// CHECK: tested what the host makes of earlier results: it computes a launch's arguments or shape from them, at {{.*}}host.cu:[[#@LINE+24]]

#include "Harness.h"

__global__ void sumBlocks(const float *in, float *partial) {
  float sum = 0;
  for (int i = blockIdx.x; threadIdx.x == 0 && i < kCount; i += gridDim.x)
    partial[blockIdx.x] = sum += in[i];
}

__global__ void scale(const float *in, float *out, float by) {
  out[threadIdx.x] = in[threadIdx.x] * by;
}

int main() {
  constexpr int kBlocks = EITHER(4, 8);
  float *a = upload(1.0f), *partial, sums[kBlocks], total = 0;
  API(Malloc)(&partial, sizeof sums);
  sumBlocks<<<kBlocks, 32>>>(a, partial);
  API(Memcpy)(sums, partial, sizeof sums, API(MemcpyDeviceToHost));
  for (float sum : sums)
    total += sum;
  printf("%.0f\n", total);
  float by = EITHER(total / kCount, kCount / total);
  RESULT(float, scaled, scale<<<1, kCount>>>(a, scaled, by))
}

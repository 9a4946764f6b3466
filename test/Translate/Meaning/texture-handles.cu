// A texture object is a number in CUDA, and survives being taken apart.
// RUN: same-when-ported %s %t
// RUN: FileCheck %s < %t/h100.out
// CHECK: 5 6 7

#include <stdio.h>

__host__ __device__ uint2 halves(cudaTextureObject_t whole) {
  return make_uint2((unsigned)whole, static_cast<unsigned>(whole >> 32));
}
__device__ cudaTextureObject_t joined(uint2 parts) {
  return (cudaTextureObject_t)parts.y << 32 | parts.x;
}

__global__ void fetch(uint2 parts) {
  cudaTextureObject_t first = joined(parts), second = first + 0, third;
  third = (second & ~0ull) * 1;
  printf("%d %d %d\n", tex1Dfetch<int>(first, 0), tex1Dfetch<int>(second, 1), tex1Dfetch<int>(third, 2));
}

int main() {
  int values[] = {5, 6, 7};
  cudaResourceDesc where = {};
  where.resType = cudaResourceTypeLinear;
  cudaMalloc(&where.res.linear.devPtr, sizeof values);
  cudaMemcpy(where.res.linear.devPtr, values, sizeof values, cudaMemcpyHostToDevice);
  where.res.linear.desc = cudaCreateChannelDesc<int>();
  where.res.linear.sizeInBytes = sizeof values;
  cudaTextureDesc how = {};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &where, &how, nullptr);
  fetch<<<1, 1>>>(halves(texture));
  cudaDeviceSynchronize();
  cudaDestroyTextureObject(texture);
  return cudaFree(where.res.linear.devPtr);
}

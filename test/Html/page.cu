// What the page holds, and that the user's text stays text.
// RUN: rm -rf %t && mkdir %t && cd %t && sed '/^\/\//d' %s > '<b>.cu'
// RUN: exits 1 gpuport run '<b>.cu' --html run.html
// RUN: FileCheck %s --implicit-check-not='<script' --implicit-check-not='<b>.cu' \
// RUN:   --implicit-check-not=src= --implicit-check-not=href= < run.html
// CHECK: <title>&lt;b&gt; · gpuport</title>
// CHECK: <span class="verdict fault">
// CHECK: One warp splits 2 ways, with 8 and 24 lanes
// CHECK: 32 lanes touch 32 sectors: 128 of the 1024 bytes moved are wanted (12%)
// CHECK: One bank is asked for 32 different words, and gives one at a time: 31 conflicts
// CHECK: A block is 1 warp of 32 with 0 lanes idle, or 1 warp of 64 with 32 lanes idle
// CHECK: >stream 1</text>
// CHECK: CUDA on a virtual h100{{.*}}HIP, not run
// CHECK: heat5{{.*}}tile[
// CHECK: 1024{{.*}}class="finding error"{{.*}}out-of-bounds
// CHECK: <span class="changed">cudaMalloc</span>{{.*}}<span class="changed">hipMalloc</span>
// CHECK: &lt;script&gt;alert(1)&lt;/script&gt;{{[{][{]title[}][}]}}
//
// RUN: sed -i '/1024] = /d' '<b>.cu'
// RUN: sed 's|cuda_runtime|hip/hip_runtime|; s/cuda/hip/g; s/alert(1)/alert(2)/' '<b>.cu' > port.cpp
// RUN: exits 1 gpuport verify '<b>.cu' port.cpp --html verify.html
// RUN: FileCheck %s --check-prefix=VERIFY --implicit-check-not='<script' < verify.html
// VERIFY: <span class="verdict different">
// VERIFY: <span class="removed">- &lt;script&gt;alert(1){{.*}}<span class="added">+ &lt;script&gt;alert(2)
// VERIFY: CUDA on a virtual h100</h3>
// VERIFY: HIP on a virtual mi300x</h3>
//
// RUN: exits 2 gpuport run '<b>.cu' --html run.html --no-check
#include <cstdio>
#include <cuda_runtime.h>

__global__ void everything(int *out) {
  __shared__ int tile[32][32];
  tile[threadIdx.x][0] = threadIdx.x;
  __syncthreads();
  out[32 * threadIdx.x] = tile[31 - threadIdx.x][0];
  if (threadIdx.x < 8)
    out[32 * threadIdx.x + 1] = 1;
}

__global__ void stray(int *out) {
  out[1024] = 1;
}

int main() {
  int *out;
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMalloc(&out, 1024 * sizeof(int));
  everything<<<1, 32, 0, stream>>>(out);
  stray<<<1, 32>>>(out);
  cudaFree(out);
  puts("<script>alert(1)</script>{{title}}");
}

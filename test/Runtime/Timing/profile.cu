// A profile opens with the table of times, and says what limits each kernel.
// RUN: gpuport run %s --profile --json %t.json --html %t.html 2>&1 | FileCheck %s --check-prefixes=CHECK,COUNTERS
// RUN: gpuport run %s --profile --no-check 2>&1 | FileCheck %s --implicit-check-not='sectors each'
// RUN: FileCheck %s --check-prefix=JSON < %t.json
// RUN: FileCheck %s --check-prefix=HTML < %t.html
// RUN: gpuport cc --profile %s -o %t && %t 2>&1 | FileCheck %s --check-prefixes=CHECK,COUNTERS
// RUN: gpuport cc --profile --no-check %s -o %t && %t 2>&1 | FileCheck %s --implicit-check-not='sectors each'
// RUN: gpuport verify %s --json %t.json 2>&1 | FileCheck %s --check-prefix=VERIFY
// RUN: grep -c '"calibrated"' %t.json | grep -x 2
// RUN: gpuport %s -o %t.hip && gpuport run %t.hip --profile --no-check 2>&1 | FileCheck %s --check-prefix=AMD

// CHECK: times, predicted for the h100, not measured
// CHECK-NEXT: share time calls average least most name
// CHECK-DAG: % {{.*}} 2 {{.*}} walk<<<1, 32>>>
// CHECK-DAG: % {{.*}} 1 {{.*}} walk<<<32768, 1>>>
// CHECK-DAG: % {{.*}} 1 {{.*}} [copy device to pageable host]
// CHECK-DAG: % {{.*}} 1 {{.*}} [fill]

// AMD: times, predicted for the mi300x from published figures, not calibrated
// VERIFY: predicted walk: {{[0-9.]+ .s}} on h100, {{[0-9.]+ .s}} on mi300x (not calibrated)

// JSON: "times":
// JSON-DAG: "name": "atomics"
// JSON-DAG: "occupancy_limiter": "shared_memory"
// JSON-DAG: "peak_gb_per_second": 3352
// JSON-DAG: "calibrated": true

// HTML: walk&lt;&lt;&lt;1, 32&gt;&gt;&gt;, 2 calls
// HTML: operations for each byte of data

#include <cstdio>

constexpr int N = 1 << 15;

__global__ void walk(float *data) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x)
    // CHECK-DAG: bottleneck {{.*}}profile.cu:[[@LINE+1]]: It waits for results with nothing else to run: it has 32 threads in 1 block
    data[i] += 1;
  // CHECK-DAG: bottleneck Its blocks end faster than the GPU can start them.
}

__global__ void total(float *data) {
  // CHECK-DAG: bottleneck {{.*}}profile.cu:[[@LINE+1]]: Its atomics take turns at a few addresses.
  atomicAdd(data, 1);
  // CHECK-DAG: try Add up within each block first
}

__global__ void columns(float *data) {
  // CHECK-DAG: occupancy 75%, limited by shared memory
  __shared__ float tile[256][32];
  for (int i = 0; i < 32; ++i)
    // CHECK-DAG: bottleneck {{.*}}profile.cu:[[@LINE+1]]: Bank conflicts take 9{{.}}% of its time
    tile[threadIdx.x][(i + blockIdx.x) % 32] = i;
  __syncthreads();
  data[blockIdx.x * 256 + threadIdx.x] = tile[0][threadIdx.x % 32];
}

// COUNTERS: kernel walk, launched at {{.*}} as <<<1, 32>>>, 2 times
// COUNTERS: kernel walk, launched at {{.*}} as <<<32768, 1>>>

int main() {
  float *data, first;
  cudaMalloc(&data, N * sizeof(float));
  cudaMemset(data, 0, N * sizeof(float));
  for (int blocks : {1, 1, N})
    walk<<<blocks, blocks == 1 ? 32 : 1>>>(data);
  total<<<N / 256, 256>>>(data);
  cudaMemcpy(&first, data, sizeof first, cudaMemcpyDeviceToHost);
  columns<<<N / 256, 256>>>(data);
  printf("%.0f\n", first);
  cudaFree(data);
}

// The portability checks that still apply to the port are reported, and a launch
// that AMD's GPUs are sure to refuse is an error.
// RUN: exits 1 gpuport %s -o %t.cpp 2>&1 | grep -E 'resource-limit|spin-lock|warp-size|lane-mask' \
// RUN:   | FileCheck %s --implicit-check-not=limits.cu
// RUN: exits 1 gpuport %s -quiet-warnings -o %t.cpp

__global__ void __launch_bounds__(64, 2) work(int *v) { *v = __shfl_down_sync(~0u, threadIdx.x % 32, 16); }

// Two warps of 32 share a wavefront.
__global__ void lock(int *mutex) {
  if (threadIdx.x % 32 == 0) {
    // CHECK: limits.cu:[[@LINE+1]]:{{.*}} warning: several lanes of a warp spin
    while (atomicCAS(mutex, 0, 1)) {}
    atomicExch(mutex, 0);
  }
}

static void launch(int *v, int count) {
  // CHECK: limits.cu:[[@LINE+1]]:{{.*}} error: this asks for 98304 bytes of shared memory
  work<<<1, 64, count * sizeof(int)>>>(v);
}

int main() {
  int *v, most, bytes = 100000;
  cudaMalloc(&v, sizeof(int));
  launch(v, 24 * 1024);
  lock<<<1, 64>>>(v);
  // CHECK: limits.cu:[[@LINE+1]]:{{.*}} error: the grid has 4294967296 threads
  work<<<1 << 26, 64>>>(v);
  cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
  if (bytes <= most)
    // CHECK: limits.cu:[[@LINE+1]]:{{.*}} warning: this asks for 100000 bytes
    work<<<1, 64, bytes>>>(v);
}

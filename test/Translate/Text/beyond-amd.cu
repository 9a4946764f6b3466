// RUN: not gpuport %s -o %t.cpp 2>&1 | FileCheck %s
#include <cub/warp/warp_scan.cuh>

// CHECK-DAG: :[[@LINE+1]]:{{.*}} error: 'WarpScan', pasted here, would span the wavefront
#define COLLECTIVE(kind) cub::Warp##kind<int>
__global__ void scan() { __shared__ COLLECTIVE(Scan)::TempStorage room; }

__global__ void staged(int *v) {
  __shared__ int tile[8192];
  tile[threadIdx.x] = *v;
}

static void allow(cudaFuncAttribute attribute, int bytes) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: this asks for 98304 bytes of shared memory
  cudaFuncSetAttribute(scan, attribute, bytes);
}

static void launch(int bytes) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: this asks for 81920 bytes of shared memory
  cudaLaunchKernel((void *)scan, 1, 1, nullptr, bytes, 0);
}

int main(int argc, char **) {
  allow(cudaFuncAttributeMaxDynamicSharedMemorySize, 96 << 10);
  launch(80 << 10);
  cudaLaunchConfig_t config = {};
  config.gridDim = config.blockDim = 1;
  config.dynamicSmemBytes = 40 << 10;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: this asks for 73728 bytes of shared memory
  cudaLaunchKernelEx(&config, staged, nullptr);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: the grid has 4294967296 threads
  cudaLaunchCooperativeKernel((void *)scan, 1 << 26, 64, nullptr);
  if (argc > 1)
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: this asks for 71680 bytes of shared memory
    return cudaLaunchKernel((void *)scan, 1, 1, nullptr, 70 << 10, 0);
}

// RUN: not gpuport %s -o %t.cpp 2>&1 | FileCheck %s
#include <cub/warp/warp_scan.cuh>

// CHECK-DAG: :[[@LINE+1]]:{{.*}} error: 'WarpScan', pasted here, would span the wavefront
#define COLLECTIVE(kind) cub::Warp##kind<int>
__global__ void scan() { __shared__ COLLECTIVE(Scan)::TempStorage room; }

int main() {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: AMD's GPUs cannot give a block more than 65536 bytes
  cudaFuncSetAttribute(scan, cudaFuncAttributeMaxDynamicSharedMemorySize, 96 << 10);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: this asks for more than the 65536 bytes
  return cudaLaunchKernel((void *)scan, 1, 1, nullptr, 96 << 10, 0);
}

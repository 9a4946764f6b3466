// Where ROCm answers otherwise than CUDA does.
// RUN: gpuport run %s | FileCheck %s --check-prefixes=CHECK,%if rocm-6 %{ROCM6%} %else %{ROCM7%}

#include <hip/hip_runtime.h>
#include <roctracer/roctx.h>

#include "Inputs/show.h"

__global__ void nothing() {}

int main() {
  hipDeviceProp_t p;
  hipGetDeviceProperties(&p, 0);
  // CHECK: AMD Instinct MI300X gfx942: 64 lanes, 65536 bytes
  printf("%s %s: %d lanes, %zu bytes\n", p.name, p.gcnArchName, p.warpSize, p.sharedMemPerBlock);
  SHOW((nothing<<<1, 1025>>>(), hipGetLastError()));       // CHECK: hipErrorInvalidConfiguration
  SHOW((nothing<<<1 << 22, 1024>>>(), hipGetLastError())); // CHECK: hipErrorInvalidConfiguration
  SHOW((nothing<<<1, 1, 65536>>>(), hipGetLastError()));   // CHECK: hipSuccess
  SHOW((nothing<<<1, 1, 65537>>>(), hipGetLastError()));   // CHECK: hipErrorInvalidValue
  SHOW((hipSetDevice(1), hipPeekAtLastError()));           // CHECK: hipErrorInvalidDevice
  SHOW((hipDeviceSynchronize(), hipGetLastError()));
  // ROCM6-NEXT: hipSuccess
  // ROCM7-NEXT: hipErrorInvalidDevice

  unsigned short *device, host[3];
  SHOW(hipMalloc(&device, size_t(1) << 40)); // CHECK: hipErrorOutOfMemory
  hipMalloc(&device, sizeof host);
  hipMemsetD16(device, 0x1234, 3);
  hipMemcpyDtoH(host, device, sizeof host);
  printf("%x\n", host[2]); // CHECK: 1234
  hipFree(device);

  hipArray_t array;
  hipChannelFormatDesc format = hipCreateChannelDesc<float>();
  SHOW(hipMallocArray(&array, &format, 4, 4)); // CHECK: hipErrorNotSupported

  int grid, block;
  hipOccupancyMaxPotentialBlockSize(&grid, &block, nothing, 0, 0);
  printf("%d x %d\n", grid, block); // CHECK: 608 x 1024
  int outer = roctxRangePush("outer"), inner = roctxRangePush("inner");
  printf("%d %d %d\n", outer, inner, roctxRangePop()); // CHECK: 0 1 1
}

// Shifts by the whole width. The port must print what an H100 printed.
// RUN: rm -rf %t && mkdir %t && gpuport %s -quiet-warnings -o %t/port.cpp
// RUN: compile-for-amd %t/port.cpp
// RUN: gpuport run %s | diff %S/Inputs/shifts.h100.txt -
// RUN: gpuport run %t/port.cpp --target=mi300x | diff %S/Inputs/shifts.h100.txt -
// RUN: FileCheck %s --input-file=%t/port.cpp

#include <cstdio>

template <typename T> __device__ T lowBits(int count) { return (T(1) << count) - 1; }

__global__ void masks(int full, unsigned word) {
  int lane = threadIdx.x % 32;
  if (lane != 0 && lane != 31)
    return;
  unsigned below = ~0u >> (32 - lane), upTo = (1u << (lane + 1)) - 1, shifted = word;
  shifted <<= 32 - lane;
  int sign = int(word) >> (32 - lane);
  // CHECK: unsigned own = 1u << lane, turned = word << lane | word >> (32 - lane);
  unsigned own = 1u << lane, turned = word << lane | word >> (32 - lane);
  if (lane == full % 32)
    printf("%x %x %x %x %x %x %x %llx\n", below, upTo, shifted, sign, own, turned,
           lowBits<unsigned>(full), lowBits<unsigned long long>(2 * full));
}

int main() {
  masks<<<1, 32>>>(32, 0x80000003);
  masks<<<1, 32>>>(31, 0x80000003);
  cudaDeviceSynchronize();
}

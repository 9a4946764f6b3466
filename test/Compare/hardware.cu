// Which printed figures merely report the hardware.
// RUN: compare-scenarios %s | FileCheck %s --implicit-check-not=fault:
#include "Inputs/scenarios.h"

#ifdef __HIP__
using Properties = hipDeviceProp_t;
#else
using Properties = cudaDeviceProp;
#endif

__global__ void ramp(int *out) { out[threadIdx.x] = threadIdx.x + 1; }
__global__ void put(int *out, int value) { *out = value; }

static Properties gpu() {
  Properties all;
  API(GetDeviceProperties)(&all, 0);
  return all;
}
static std::vector<int> results() {
  BUFFER(int, out, 64);
  ramp<<<1, 64>>>(out);
  return fetch(out, 64);
}

// CHECK-LABEL: banner: equivalent
// CHECK-NEXT: hardware: in standard output, lines report the hardware
// CHECK-NEXT: - NVIDIA H100{{.*}}: 9.0, 132 SMs
SCENARIO(banner) {
  printf("%s: %d.%d, %d SMs\n", gpu().name, gpu().major, gpu().minor, gpu().multiProcessorCount);
  if (gpu().warpSize > 32) puts("wide warps");
  if (results()[63] != 64) abort();
  puts("PASSED");
}

// CHECK-LABEL: pitchAndOccupancy: equivalent
SCENARIO(pitchAndOccupancy) {
  void *rows;
  size_t pitch;
  int blocks, last = results()[63];
  API(MallocPitch)(&rows, &pitch, 100, 3);
  API(OccupancyMaxActiveBlocksPerMultiprocessor)(&blocks, ramp, 256, 20000);
  printf("pitch %zu, %d blocks, last %d\n", pitch, blocks, last);
}

// CHECK-LABEL: anotherProperty: different
SCENARIO(anotherProperty) { printf("%d\n", Port ? gpu().warpSize : gpu().multiProcessorCount); }

// CHECK-LABEL: wrongResultBesideABanner: different
SCENARIO(wrongResultBesideABanner) { printf("%d SMs: %d\n", gpu().multiProcessorCount, results()[7 + Port]); }

// CHECK-LABEL: answerPicksTheResult: different
SCENARIO(answerPicksTheResult) { printf("%d\n", results()[gpu().warpSize - 1]); }

// CHECK-LABEL: answerDecidesTheCheck: different
SCENARIO(answerDecidesTheCheck) { puts(results()[31] == gpu().warpSize ? "PASSED" : "FAILED"); }

// CHECK-LABEL: answerReachesAKernel: different
// CHECK: cause: the result depends on what the device says of itself
SCENARIO(answerReachesAKernel) {
  BUFFER(int, out, 1);
  put<<<1, 1>>>(out, 1024 / gpu().warpSize);
  fetch(out, 1);
}

// CHECK-LABEL: onlyThePortComplains: different
SCENARIO(onlyThePortComplains) {
  if (results()[31] != gpu().warpSize) printf("FAILED for warps of %d\n", gpu().warpSize);
  puts("done");
}

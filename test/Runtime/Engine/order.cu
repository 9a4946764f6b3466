// GPUPORT_ORDER changes the order of blocks, warps and lanes, and correct kernels still finish and are right.
//
// RUN: %{as-hip}
// RUN: gpuport cc %s %{portable} -o %t.cuda && gpuport cc %t.hip %{portable} -o %t.amd
// RUN: %t.cuda 2>&1 | FileCheck %s --check-prefixes=CHECK,ASCENDING
// RUN: env GPUPORT_ORDER=0 %t.cuda 2>&1 | FileCheck %s --check-prefixes=CHECK,ASCENDING
// RUN: env GPUPORT_ORDER=1 %t.cuda 2>&1 | FileCheck %s --check-prefixes=CHECK,REVERSED
// RUN: env GPUPORT_ORDER=1 %t.amd 2>&1 | FileCheck %s --check-prefixes=CHECK,REVERSED
// RUN: env GPUPORT_ORDER=2 %t.cuda > %t.2 2>&1 && FileCheck %s --check-prefixes=CHECK,MIXED < %t.2
// RUN: env GPUPORT_ORDER=2 %t.cuda 2>&1 | diff %t.2 -
// RUN: env GPUPORT_ORDER=3 %t.cuda 2>&1 | not diff %t.2 -
// RUN: env GPUPORT_ORDER=7 %t.amd 2>&1 | FileCheck %s --check-prefixes=CHECK,MIXED
// RUN: exits 2 env GPUPORT_ORDER=back %t.cuda 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: GPUPORT_ORDER is 'back', but it must be a whole number

#include "portable.h"
#include <algorithm>
#include <functional>

__global__ void queueUp(int *count, int *arrivals) {
  arrivals[atomicAdd(count, 1)] = blockIdx.x * blockDim.x + threadIdx.x;
}

// Each block adds up those below it. Bit 0 marks a block's own count, and bit 1 a total.
__global__ void lookBack(volatile int *status) {
  if (threadIdx.x != 0)
    return;
  status[blockIdx.x] = 1 << 2 | 1;
  int total = 1;
  for (int look = blockIdx.x - 1; look >= 0;) {
    int seen = status[look];
    total += seen >> 2;
    look = seen & 2 ? -1 : look - (seen & 1);
  }
  status[blockIdx.x] = total << 2 | 2;
}

int main() {
  constexpr int threads = 37 * 150, moreThanFit = 12000;
  int *count, *v;
  API(MallocManaged)(&count, sizeof(int));
  API(MallocManaged)(&v, moreThanFit * sizeof(int));
  *count = 0;
  queueUp<<<37, 150>>>(count, v);
  API(DeviceSynchronize)();
  printf("%s, from %d\n",
         std::is_sorted(v, v + threads)                   ? "ascending"
         : std::is_sorted(v, v + threads, std::greater()) ? "reversed"
                                                          : "mixed",
         v[0]);
  // ASCENDING: ascending, from 0
  // REVERSED: reversed, from 5549
  // MIXED: mixed
  std::sort(v, v + threads);
  printf("%d threads, %d different\n", *count, int(std::unique(v, v + threads) - v));
  // CHECK-NEXT: 5550 threads, 5550 different

  std::fill_n(v, moreThanFit, 0);
  lookBack<<<moreThanFit, 2>>>(v);
  API(DeviceSynchronize)();
  printf("total %d\n", v[moreThanFit - 1] >> 2);
  // CHECK-NEXT: total 12000
  API(Free)(count);
  API(Free)(v);
}

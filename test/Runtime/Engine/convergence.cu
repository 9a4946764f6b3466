// Which lanes are together, after branches, calls and loops of uneven length.
// Inputs/convergence.txt is what an H200 printed.
//
// RUN: %{as-hip}
// RUN: gpuport run %s %{portable} | diff %S/Inputs/convergence.txt -
// RUN: gpuport run %t.hip %{portable} --target=rx7900 --no-check | diff %S/Inputs/convergence.txt -
// RUN: gpuport run %t.hip %{portable} | FileCheck %s
//
// CHECK:      9249249249249249 0 0 9249249249249249
// CHECK-NEXT: 0 6db6db6db6db6db6 6db6db6db6db6db6 0
// CHECK-NEXT: ffffffffffffffff ffffffffffffffff ffffffffffffffff ffffffffffffffff
// CHECK-NEXT: 9249249249249249 2492492492492492 4924924924924924 9249249249249249
// CHECK-NEXT: ffffffffffffffff eeeeeeeeeeeeeeee cccccccccccccccc eeeeeeeeeeeeeeee
// CHECK-NEXT: ffffffffffffffff ffffffffffffffff ffffffffffffffff ffffffffffffffff
// CHECK-NEXT: 0 6db6db6db6db6db6 2492492492492492 0
// CHECK-NEXT: 707070707070707 707070707070707 707070707070707 707070707070707

#include "portable.h"
#ifdef __HIP__
#define TOGETHER() __ballot(1)
#else
#define TOGETHER() __activemask()
#endif

constexpr int kRows = 8;
__device__ unsigned long long seen[kRows][64];

__device__ __noinline__ unsigned long long inCall() { return TOGETHER(); }

__device__ unsigned long long inRecursion(int depth) {
  return depth ? inRecursion(depth - 1) ^ TOGETHER() : 0;
}

__global__ void look(int three) {
  int lane = threadIdx.x;
  if (lane % three == 0)
    seen[0][lane] = inCall();
  else
    seen[1][lane] = inCall();
  seen[2][lane] = TOGETHER();
  // A lane that skips a turn must not join those of the next.
#pragma unroll 1
  for (int turn = 0; turn < three; ++turn)
    if (lane % three == turn)
      seen[3][lane] = TOGETHER();
#pragma unroll 1
  for (int turn = 0; turn <= lane % 4; ++turn)
    seen[4][lane] = TOGETHER();
  seen[5][lane] = TOGETHER();
  seen[6][lane] = inRecursion(lane % three);
  if (lane % 8 >= three)
    return;
  seen[7][lane] = TOGETHER();
}

int main() {
  unsigned long long host[kRows][64];
  look<<<1, 64>>>(3);
  API(MemcpyFromSymbol)(host, seen, sizeof host);
  for (auto &row : host)
    printf("%llx %llx %llx %llx\n", row[0], row[1], row[2], row[33]);
}

// The ways of writing a count that reaches the operand's width.
// RUN: same-when-ported %s %t

#include "show.cuh"

__device__ int lane() { return threadIdx.x % 32; }

__global__ void run(unsigned word) {
  int t = threadIdx.x, scaled = t & 7, assigned, lowered = 32, some = t % 3, other = t % 2;
  scaled *= 8, assigned = 32 - t % 4, lowered -= t % 4;
  int negative = word;
  SHOW((1u << scaled) - 1); SHOW(word >> assigned); SHOW(word >> lowered);
  SHOW(word >> (t & 7) * 8); SHOW(word << ((4 - t % 4) << 3)); SHOW(word >> min(t, 32));
  SHOW(word >> (t % 2 ? 4 : 32)); SHOW(word >> (-some + 32)); SHOW(1u << (lane() + 1));
  SHOW(-(1u << t)); SHOW((1u << (t & ~3)) - 1);
  // These only look like rotations.
  SHOW(word << some | word >> (32 - other)); SHOW(negative << some | negative >> (32 - some));
}

int main() {
  run<<<1, 64>>>(0x80000003);
  printDigests();
}

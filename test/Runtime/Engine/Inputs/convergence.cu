// Which lanes are together, after branches, calls and loops of uneven length.
#ifdef __HIP__
#include <hip/hip_runtime.h>
#define API(name) hip##name
#define TOGETHER() __ballot(1)
#else
#define API(name) cuda##name
#define TOGETHER() __activemask()
#endif
#include <cstdio>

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

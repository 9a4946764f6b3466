// Lines that never ran are listed, and no other line is.
//
// RUN: %{as-hip}
// RUN: gpuport verify %s %t.hip %{portable} --json %t.json
// RUN: python3 %S/Inputs/not-run.py %t.json | FileCheck %s --implicit-check-not=:

// CHECK: kernel spare
// CHECK: covered.h:5-5

#include "Inputs/covered.h"
#include "portable.h"

struct Counted {
  int *where;
  __device__ ~Counted() { *where += 1; }
};

__host__ __device__ int onlyOnTheHost(int n) {
  return n + 1;
}

__global__ void branches(int *out, int n) {
  int v = out[0];
  if (n > 100) v = 1;
  if (n > 101)
    // CHECK: coverage.cu:[[@LINE+1]]-[[@LINE+1]]
    v = 2;
  if (n > 102) {
    int declared;
    float scratch[4];
    // CHECK: coverage.cu:[[@LINE+1]]-[[@LINE+5]]
    declared = n;
    for (int i = 0; i < 4; ++i) {
      scratch[i] = i;
    }
    v += declared + scratch[n & 3];
  } else {
    v += 3;
  }
  for (int i = 0; i < n - 4; ++i)
    // CHECK: coverage.cu:[[@LINE+1]]-[[@LINE+1]]
    v += i;
  for (int i = 0; i < n; ++i) {
    Counted count = {out + 1};
    if (i > 50)
      // CHECK: coverage.cu:[[@LINE+1]]-[[@LINE+1]]
      break;
    if (i == 1)
      continue;
    v += i;
  }
  switch (n) {
  case 4:
    v += 1;
    break;
  case 5:
    // CHECK: coverage.cu:[[@LINE+1]]-[[@LINE+2]]
    v += 2;
    break;
  }
  if (n < 0)
    // CHECK: coverage.cu:[[@LINE+1]]-[[@LINE+1]]
    return;
  out[0] = v + clamped(v, false) + min(v, 3) + sqrtf(v);
  if (n == 4) {
    Counted count = {out + 1};
    return;
  }
}

template <int Size> __global__ void sized(int *out) {
  if (Size == 1)
    out[0] = 1;
  if (Size == 2)
    out[0] = 2;
  if (threadIdx.x < 8 && Size > 64) {
    out[0] = 3;
  }
  if (Size == 3)
    // CHECK: coverage.cu:[[@LINE+1]]-[[@LINE+1]]
    out[0] = 4;
}

__global__ void spare(int *out) {
  auto twice = [](int v) {
    return 2 * v;
  };
  out[0] = twice(out[1]);
}

__global__ void empty() {}

// Its branches must be folded as they are without coverage, or the value from a
// lane that has exited would seem to be used.
__global__ void largest(int *out, int n) {
  int lane = threadIdx.x, best = lane;
  if (lane >= n)
    return;
#ifdef __HIP__
  int other = __shfl_down(best, 1);
#else
  int other = __shfl_down_sync(~0u, best, 1);
#endif
  if (other > best && lane + 1 < n)
    best = other;
  if (other > 100 && lane + 1 < n)
    // CHECK: coverage.cu:[[@LINE+1]]-[[@LINE+1]]
    best = 0;
  atomicAdd(out, best);
}

int main(int argc, char **) {
  int *out;
  API(Malloc)(&out, 8);
  API(Memset)(out, 0, 8);
  branches<<<1, 1>>>(out, onlyOnTheHost(3));
  sized<1><<<1, 1>>>(out);
  sized<2><<<1, 1>>>(out);
  empty<<<1, 1>>>();
  largest<<<1, 32>>>(out, 20);
  if (argc > 5) {
    sized<3><<<1, 1>>>(out);
    spare<<<1, 1>>>(out);
  }
  API(DeviceSynchronize)();
  API(Free)(out);
}

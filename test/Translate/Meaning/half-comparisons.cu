// Comparisons of halves and pairs, on every mix of numbers and NaNs.
// RUN: same-when-ported %s %t

#include "show.cuh"
#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <typename Half, typename Pair> __global__ void run(float nan) {
  float values[] = {2.5f, -2.5f, nan};
  int t = threadIdx.x;
  Half w = values[t % 3], x = values[t / 3 % 3], y = values[t / 9 % 3], z = values[t / 27];
  Pair a(w, x), b(y, z);
  SHOW(a <= b); SHOW(a >= b); SHOW(w <= x); SHOW(w >= x); SHOW(__hgt2(a, b)); SHOW(__hisnan2(a));
  SHOW(__hbequ2(a, b)); SHOW(__hbneu2(a, b)); SHOW(__hbgeu2(a, b));
  SHOW(__hbgtu2(a, b)); SHOW(__hbleu2(a, b)); SHOW(__hbltu2(a, b));
  // A value that goes round a loop.
  Half largest = b.x;
  for (int i = 0; i < t % 5; ++i)
    largest = __hmax(largest, Half(float(i)));
  SHOW(float(largest) > 2);
}

__global__ void plain(float nan) {
  __half x = threadIdx.x % 3, y = threadIdx.x % 2 ? nan : 1;
  __half2 a(x, __half(1)), b(y, x);
  SHOW(x <= y); SHOW(a >= b);
}

int main() {
  run<__half, __half2><<<1, 81>>>(NAN);
  run<__nv_bfloat16, __nv_bfloat162><<<1, 81>>>(NAN);
  plain<<<1, 6>>>(NAN);
  printDigests();
}

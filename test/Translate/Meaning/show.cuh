// SHOW records a value in each thread; printDigests prints one line for each SHOW.
#pragma once
#include <cstdio>
#include <cstring>

constexpr int MaxLines = 256, MaxThreads = 96;
__device__ unsigned long long Digests[MaxLines][MaxThreads];

template <typename T> __device__ void record(int Line, T Value) {
  unsigned long long &Digest = Digests[Line][threadIdx.x];
  unsigned char Bytes[sizeof(T)];
  memcpy(Bytes, &Value, sizeof(T));
  for (unsigned char Byte : Bytes)
    Digest = Digest * 1000003 + Byte + 1;
}

#define SHOW(...) record(__COUNTER__, (__VA_ARGS__))

inline void printDigests() {
  static unsigned long long Copy[MaxLines][MaxThreads];
  cudaMemcpyFromSymbol(Copy, Digests, sizeof Copy);
  for (int Line = 0, Shown = 0; Line < MaxLines; ++Line) {
    unsigned long long Sum = 0;
    for (unsigned long long Digest : Copy[Line])
      Sum = Sum * 31 + Digest;
    if (Sum)
      printf("%d: %llx\n", ++Shown, Sum);
  }
}

// What atomics cost, by how many threads meet at an address.

#include "measure.h"

constexpr int Blocks = 1056, Turns = 8;
constexpr double Warps = Blocks * 8.0 * Turns;

/// Bins is a power of two.
template <class T>
__global__ void addAtRandom(T *Out, unsigned Bins, unsigned Spacing,
                            unsigned Lanes) {
  if (threadIdx.x % 32 < Lanes)
    for (int I = 0; I < Turns; ++I)
      atomicAdd(Out + (scramble(globalIndex() * Turns + I) & (Bins - 1)) *
                          Spacing,
                T(1));
}

template <class T> __global__ void addInOrder(T *Out, unsigned Bins) {
  for (int I = 0; I < Turns; ++I)
    atomicAdd(Out + ((globalIndex() + I * Blocks * 256) & (Bins - 1)), T(1));
}

/// The compiler can see that the lanes share the address.
template <class T> __global__ void addToOne(T *Out) {
  for (int I = 0; I < Turns; ++I)
    atomicAdd(Out, T(threadIdx.x + I));
}

template <class T> __global__ void addInShared(T *Out, unsigned Bins, T Step) {
  __shared__ T Counts[1024];
  for (int I = threadIdx.x; I < 1024; I += 256)
    Counts[I] = 0;
  __syncthreads();
  unsigned Bin = scramble(globalIndex());
  for (int I = 0; I < 8 * Turns; ++I)
    atomicAdd(&Counts[(Bin + I) & (Bins - 1)], Step == T(1) ? T(1) : Step);
  __syncthreads();
  Out[globalIndex()] = Counts[threadIdx.x];
}

__global__ void countInShared(unsigned *Out, unsigned Bins) {
  __shared__ unsigned Counts[1024];
  for (int I = threadIdx.x; I < 1024; I += 256)
    Counts[I] = 0;
  __syncthreads();
  unsigned Bin = scramble(globalIndex());
  for (int I = 0; I < 8 * Turns; ++I)
    atomicAdd(&Counts[(Bin + I) & (Bins - 1)], 1);
  __syncthreads();
  Out[globalIndex()] = Counts[threadIdx.x];
}

__global__ void chain(unsigned *Out, int Steps) {
  unsigned Old = 0;
  for (int I = 0; I < Steps; ++I)
    Old = atomicAdd(Out, Old & 1);
  Out[1] = Old;
}

template <class T> void measure(const std::string &Type) {
  T *Out = zeroed<T>(64 * MiB);
  auto Show = [&](const std::string &Name, double Time) {
    show(Type + "_" + Name, Time, cycles(Time) / Warps, "cycles a warp");
  };
  Show("one_address", byEvents([&] { addToOne<<<Blocks, 256>>>(Out); }));
  for (unsigned Bins : {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 4096,
                        65536, 1 << 20, 1 << 26}) {
    Show(with("random_bins", Bins),
         byEvents([&] { addAtRandom<<<Blocks, 256>>>(Out, Bins, 1, 32); }));
    if (Bins >= 32)
      Show(with("ordered_bins", Bins),
           byEvents([&] { addInOrder<<<Blocks, 256>>>(Out, Bins); }));
    if (Bins <= 256)
      Show(with("one_lane_bins", Bins),
           byEvents([&] { addAtRandom<<<Blocks, 256>>>(Out, Bins, 1, 1); }));
  }
  for (unsigned Spacing : {8, 32, 256})
    for (unsigned Bins : {4, 16, 256})
      Show(with(with("spacing", Spacing) + "_bins", Bins), byEvents([&] {
             addAtRandom<<<Blocks, 256>>>(Out, Bins, Spacing, 32);
           }));
  for (unsigned Bins : {1, 4, 32, 256, 1024}) {
    double Time =
        byEvents([&] { addInShared<<<Blocks, 256>>>(Out, Bins, T(2)); });
    show(with(Type + "_shared_bins", Bins), Time,
         cycles(Time) * multiprocessors() / (8 * Warps),
         "cycles a warp and SM");
  }
  cudaFree(Out);
}

int main() {
  measure<unsigned>("int");
  measure<float>("float");
  measure<double>("double");
  auto *Out = zeroed<unsigned>(MiB);
  for (unsigned Bins : {1, 4, 32, 256, 1024}) {
    double Time = byEvents([&] { countInShared<<<Blocks, 256>>>(Out, Bins); });
    show(with("count_shared_bins", Bins), Time,
         cycles(Time) * multiprocessors() / (8 * Warps),
         "cycles a warp and SM");
  }
  double Time = byEvents([&] { chain<<<1, 1>>>(Out, 4096); });
  show("latency", Time, cycles(Time) / 4096, "cycles");
}

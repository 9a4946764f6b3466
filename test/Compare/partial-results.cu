// When two buffers of different sizes hold the same reduction.
// RUN: compare-scenarios %s | FileCheck %s --implicit-check-not=fault:
#include "Inputs/scenarios.h"
#include <algorithm>
#include <numeric>

template <typename T> __global__ void blockSums(T *sums, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&sums[blockIdx.x], T(i * 1.37));
}
__global__ void blockMaxima(int *maxima) {
  atomicMax(&maxima[blockIdx.x], int(blockIdx.x * blockDim.x + threadIdx.x) * 37 % 251);
}
__global__ void threadSums(int *sums, int n) {
  sums[threadIdx.x] = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) sums[threadIdx.x] += i;
}
__global__ void histogram(int *bins, int shift) { atomicAdd(&bins[threadIdx.x % 61 >> shift & 3], 1); }

template <typename T> std::vector<T> sumInBlocks(int n = 250) {
  const int threads = Port ? 64 : 32, blocks = 256 / threads;
  BUFFER(T, sums, blocks);
  API(Memset)(sums, 0, blocks * sizeof(T));
  blockSums<<<blocks, threads>>>(sums, n);
  return fetch(sums, blocks);
}
template <typename T> T total(const std::vector<T> &all) { return std::accumulate(all.begin(), all.end(), T()); }

// CHECK-LABEL: integerSums: equivalent
// CHECK-NEXT: partial-results: {{.*}} holds 8 partial results in CUDA and 4 in HIP; the output depends only on their sum
SCENARIO(integerSums) { printf("%d\n", total(sumInBlocks<int>())); }

// CHECK-LABEL: floatSums: equivalent
SCENARIO(floatSums) {
  float sum = total(sumInBlocks<float>());
  printf("%.6f, off by %g\n", sum, sum - 1.37 * 249 * 125);
}

// CHECK-LABEL: onlyChecked: equivalent
SCENARIO(onlyChecked) { puts(std::abs(total(sumInBlocks<float>()) - 42641.25f) < 1 ? "PASSED" : "FAILED"); }

// CHECK-LABEL: wrongSums: different
// CHECK-NEXT: the sum of its partial results is
SCENARIO(wrongSums) { printf("%d\n", total(sumInBlocks<int>(250 - Port)) / 10000); }

// CHECK-LABEL: neverReduced: inconclusive
// CHECK-NEXT: the output does not show how the host reduces them; --ignore-buffer=sums would accept it
SCENARIO(neverReduced) { sumInBlocks<int>(); }

// CHECK-LABEL: oneIsUsedAlone: different
SCENARIO(oneIsUsedAlone) {
  std::vector<float> sums = sumInBlocks<float>();
  printf("%.0f %.0f\n", total(sums), sums[1]);
}

// CHECK-LABEL: maxima: equivalent
// CHECK-NEXT: only on their greatest
SCENARIO(maxima) {
  const int threads = Port ? 64 : 32, blocks = 256 / threads;
  BUFFER(int, maxima, blocks);
  API(Memset)(maxima, 0, blocks * sizeof(int));
  blockMaxima<<<blocks, threads>>>(maxima);
  std::vector<int> all = fetch(maxima, blocks);
  printf("greatest %d\n", *std::max_element(all.begin(), all.end()));
}

// CHECK-LABEL: oneForEachThread: equivalent
SCENARIO(oneForEachThread) {
  const int threads = Port ? 50 : 20;
  MANAGED(int, sums, threads);
  threadSums<<<1, threads>>>(sums, 250);
  API(DeviceSynchronize)();
  int sum = 0;
  for (int i = 0; i < threads; ++i) sum += sums[i];
  printf("%d\n", sum);
}

static std::vector<int> wrongBins() {
  BUFFER(int, bins, 4);
  API(Memset)(bins, 0, 16);
  histogram<<<4, 64>>>(bins, Port ? 3 : 0);
  return fetch(bins, 4);
}

// CHECK-LABEL: binsWithTheSameTotal: inconclusive
SCENARIO(binsWithTheSameTotal) { printf("%d\n", total(wrongBins())); }

// CHECK-LABEL: binsNeverShown: different
SCENARIO(binsNeverShown) { wrongBins(); }

__global__ void reversed(int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = i < n ? 1 + (Port ? n - 1 - i : i) : 0;
}

// CHECK-LABEL: ordinaryArrayPadded: inconclusive
SCENARIO(ordinaryArrayPadded) {
  const int threads = Port ? 64 : 32, blocks = (96 + threads - 1) / threads;
  BUFFER(int, out, blocks * threads);
  reversed<<<blocks, threads>>>(out, 96);
  printf("%d\n", total(fetch(out, blocks * threads)));
}

__global__ void countByBlock(int *bins) { atomicAdd(&bins[blockIdx.x * 4 + threadIdx.x % 4], 1); }

// CHECK-LABEL: binsForEachBlock: inconclusive
// CHECK-NEXT: as many bytes for each block
SCENARIO(binsForEachBlock) {
  const int threads = Port ? 64 : 32, blocks = 256 / threads;
  BUFFER(int, bins, blocks * 4);
  API(Memset)(bins, 0, blocks * 16);
  countByBlock<<<blocks, threads>>>(bins);
  printf("%d\n", total(fetch(bins, blocks * 4)));
}

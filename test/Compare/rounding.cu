// When floats may differ by more than the tolerance, and what an order of
// atomics or another random sequence excuses.
// RUN: compare-scenarios %s | FileCheck %s --implicit-check-not=fault:
#include "Inputs/scenarios.h"
#include <cmath>

__global__ void tails(float *out, float scale) { out[threadIdx.x] = 1 + erff(-2 - threadIdx.x * scale); }
__global__ void dots(float *out, bool backwards, int terms) {
  float sum = 0;
  for (int i = 0; i < terms; ++i) {
    int k = backwards ? terms - 1 - i : i;
    sum += float((k * 37 + int(threadIdx.x) * 11) % 41 - 20) * 0.1f * (1 + k % 3 * 1e-4f);
  }
  out[threadIdx.x] = threadIdx.x % 2 ? sum : sum + 10;
}
__global__ void widen(double *out, bool inOneStep) {
  float x = 1.37f * (threadIdx.x + 1);
  out[threadIdx.x] = inOneStep ? x * 0.8f : x * 0.1f + x * 0.7f;
}
__global__ void roots(double *out) { out[threadIdx.x] = Port ? sqrtf(2.f + threadIdx.x) : sqrt(2. + threadIdx.x); }
__global__ void addUp(float *sum, bool backwards, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(sum, 1e3f / (1 + (backwards ? n - 1 - i : i)));
}
__global__ void collect(int *list, int *count, bool backwards, int offset) {
  list[atomicAdd(count, 1)] = offset + (backwards ? 63 - threadIdx.x : threadIdx.x);
}

static void printTails(float scale) {
  BUFFER(float, out, 256);
  tails<<<1, 256>>>(out, scale);
  for (float each : fetch(out, 256)) printf("%e\n", each);
}

// CHECK-LABEL: mathsLibraries: equivalent
// CHECK-NEXT: maths-library: out[{{[0-9]+}}] is {{.*}} maths functions and fused multiplications round differently
SCENARIO(mathsLibraries) { printTails(0.005f); }

// CHECK-LABEL: otherArgument: different
SCENARIO(otherArgument) { printTails(Port ? 0.00501f : 0.005f); }

static void signedSums(int terms) {
  BUFFER(float, out, 64);
  dots<<<1, 64>>>(out, Port, terms);
  fetch(out, 64);
}

// CHECK-LABEL: termsCancel: equivalent
// CHECK-NEXT: cancellation: {{[0-9]+}} floats of device result 'out'
SCENARIO(termsCancel) { signedSums(41); }

// CHECK-LABEL: termLeftOut: different
SCENARIO(termLeftOut) { signedSums(41 - Port); }

// CHECK-LABEL: doublesMadeOfFloats: equivalent
SCENARIO(doublesMadeOfFloats) {
  BUFFER(double, out, 64);
  widen<<<1, 64>>>(out, Port);
  fetch(out, 64);
}

// Another kernel widens a float, which is no matter here.
// CHECK-LABEL: floatsForDoubles: different
SCENARIO(floatsForDoubles) {
  BUFFER(double, out, 64);
  roots<<<1, 64>>>(out);
  fetch(out, 64);
}

static void harmonicSum(int n) {
  BUFFER(float, sum, 1);
  API(Memset)(sum, 0, 4);
  addUp<<<1024, 256>>>(sum, Port, n);
  printf("%f\n", fetch(sum, 1)[0]);
}

// CHECK-LABEL: sumInAnotherOrder: equivalent
// CHECK-NEXT: atomic-order: 1 float of device result 'sum'
// CHECK-NEXT: handed-results:
SCENARIO(sumInAnotherOrder) { harmonicSum(1 << 18); }

// CHECK-LABEL: halfTheSum: different
SCENARIO(halfTheSum) { harmonicSum(1 << (18 - Port)); }

static void fillList(int offset) {
  BUFFER(int, list, 64); BUFFER(int, count, 1);
  API(Memset)(count, 0, sizeof(int));
  collect<<<1, 64>>>(list, count, Port, offset);
  printf("%d\n", fetch(list, 64)[0]);
}

// CHECK-LABEL: listInAnotherOrder: inconclusive
// CHECK-NEXT: it also changes when the threads take another order
// CHECK: cause: the result depends on the order of atomics
SCENARIO(listInAnotherOrder) { fillList(0); }

// CHECK-LABEL: listOfOtherValues: different
SCENARIO(listOfOtherValues) { fillList(Port); }

__global__ void squares(float *out, float first) { out[threadIdx.x] = fmaxf(__powf(first + threadIdx.x, 2), 0); }

// NVIDIA's fast function gives NaN for a negative base, and AMD's does not.
// CHECK-LABEL: fastFunctionOutOfRange: different
SCENARIO(fastFunctionOutOfRange) {
  BUFFER(float, out, 16);
  squares<<<1, 16>>>(out, -8);
  fetch(out, 16);
}

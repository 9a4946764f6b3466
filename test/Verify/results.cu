// Which device result of the port answers to which of the original.
// RUN: compare-scenarios %s | FileCheck %s --implicit-check-not=fault:
// gpuport-verify: ignore-buffer excused
#include "Inputs/scenarios.h"

__global__ void ramp(int *out, int n, int step, int first = 0) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = (first + i) * step + 1;
}
__global__ void countOdd(const int *in, int *out, int n) {
  *out = 0;
  for (int i = 0; i < n; ++i) *out += in[i] % 2;
}
__global__ void blockSums(int *sums, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&sums[blockIdx.x], i);
}
__global__ void blockMaxima(int *maxima) {
  atomicMax(&maxima[blockIdx.x], int(blockIdx.x * blockDim.x + threadIdx.x));
}
__global__ void threadSums(int *sums, int n) {
  sums[threadIdx.x] = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) sums[threadIdx.x] += i;
}
__global__ void collect(int *list, int *count, bool backwards) {
  list[atomicAdd(count, 1)] = backwards ? 63 - threadIdx.x : threadIdx.x;
}
__global__ void substitute() {}
static volatile int sink;

// CHECK-LABEL: otherBlockSize: equivalent
SCENARIO(otherBlockSize) {
  BUFFER(int, out, 100);
  ramp<<<Port ? 2 : 4, Port ? 64 : 32>>>(out, 100, 3);
  fetch(out, 100);
}

// CHECK-LABEL: gridTooSmall: different
// CHECK-NEXT: out[96] is 289 in CUDA and never written in HIP (4 differences in all)
SCENARIO(gridTooSmall) {
  BUFFER(int, out, 100);
  ramp<<<Port ? 3 : 4, 32>>>(out, 100, 3);
  fetch(out, 100);
}

// CHECK-LABEL: renamedAndReordered: equivalent
SCENARIO(renamedAndReordered) {
  if (Port) {
    BUFFER(int, temporary, 7); BUFFER(int, y, 50); BUFFER(int, x, 50);
    ramp<<<1, 64>>>(temporary, 7, 9); ramp<<<1, 64>>>(y, 50, 3); ramp<<<1, 64>>>(x, 50, 2);
    fetch(temporary, 7); fetch(y, 50); fetch(x, 50);
  } else {
    BUFFER(int, a, 50); BUFFER(int, b, 50);
    ramp<<<1, 64>>>(a, 50, 2); ramp<<<1, 64>>>(b, 50, 3);
    fetch(a, 50); fetch(b, 50);
  }
}

// CHECK-LABEL: swappedResults: different
// CHECK-NEXT: a[1] is 3 in CUDA and 4 in HIP
SCENARIO(swappedResults) {
  BUFFER(int, a, 50); BUFFER(int, b, 50);
  ramp<<<1, 64>>>(Port ? b : a, 50, 2); ramp<<<1, 64>>>(Port ? a : b, 50, 3);
  fetch(a, 50); fetch(b, 50);
}

// CHECK-LABEL: swappedDestinations: different
// CHECK-NEXT: 'a' {{.*}} is copied to 'x' in CUDA and to 'y' in HIP
SCENARIO(swappedDestinations) {
  BUFFER(int, a, 50); BUFFER(int, b, 50);
  ramp<<<1, 64>>>(a, 50, 2); ramp<<<1, 64>>>(b, 50, 3);
  int x[50], y[50], *first = Port ? b : a, *second = Port ? a : b;
  API(Memcpy)(x, first, sizeof x, API(MemcpyDeviceToHost));
  API(Memcpy)(y, second, sizeof y, API(MemcpyDeviceToHost));
}

// CHECK-LABEL: sharedDestination: inconclusive
// CHECK-NEXT: 'b' {{.*}} is copied to 'y' in CUDA and to 'x' in HIP, which another result also uses
SCENARIO(sharedDestination) {
  BUFFER(int, a, 50); BUFFER(int, b, 50);
  ramp<<<1, 64>>>(a, 50, 2); ramp<<<1, 64>>>(b, 50, 3);
  std::vector<int> x(50), y(50);
  API(Memcpy)(x.data(), a, 200, API(MemcpyDeviceToHost));
  if (Port) API(Memcpy)(x.data(), b, 200, API(MemcpyDeviceToHost));
  else API(Memcpy)(y.data(), b, 200, API(MemcpyDeviceToHost));
}

template <int Which> static void toOwnArray(int *from) {
  int x[50], y[50];
  if (Which ^ Port) API(Memcpy)(x, from, sizeof x, API(MemcpyDeviceToHost));
  else API(Memcpy)(y, from, sizeof y, API(MemcpyDeviceToHost));
}

// CHECK-LABEL: renamedInOtherFunctions: equivalent
SCENARIO(renamedInOtherFunctions) {
  BUFFER(int, a, 50); BUFFER(int, b, 50);
  ramp<<<1, 64>>>(a, 50, 2); ramp<<<1, 64>>>(b, 50, 3);
  toOwnArray<0>(a); toOwnArray<1>(b);
}

// CHECK-LABEL: wrongHostPitch: different
// CHECK-NEXT: its parts follow each other in 'rows' in CUDA, and lie elsewhere in HIP
SCENARIO(wrongHostPitch) {
  BUFFER(int, out, 64);
  ramp<<<1, 64>>>(out, 64, 2);
  int rows[64];
  API(Memcpy2D)(rows, Port ? 64 : 40, out, 64, 40, 4, API(MemcpyDeviceToHost));
}

// CHECK-LABEL: copyDropped: different
// CHECK-NEXT: device result 'out' (allocated at results.cu:[[#@LINE+2]]) never reaches the host in HIP
SCENARIO(copyDropped) {
  BUFFER(int, out, 50);
  ramp<<<1, 64>>>(out, 50, 2);
  if (!Port) fetch(out, 50);
}

// CHECK-LABEL: copyTooShort: different
// CHECK-NEXT: the host gets 200 bytes of it in CUDA and 50 in HIP
SCENARIO(copyTooShort) {
  BUFFER(int, out, 50);
  ramp<<<1, 64>>>(out, 50, 2);
  int host[50];
  API(Memcpy)(host, out, Port ? 50 : sizeof host, API(MemcpyDeviceToHost));
}

// CHECK-LABEL: moreElements: different
SCENARIO(moreElements) {
  BUFFER(int, out, 50 + Port);
  ramp<<<1, 64>>>(out, 50 + Port, 2);
  fetch(out, 50 + Port);
}

// CHECK-LABEL: copiedInChunks: equivalent
SCENARIO(copiedInChunks) {
  BUFFER(int, out, 60);
  ramp<<<1, 64>>>(out, 60, 2);
  int host[60];
  for (int chunk = Port ? 20 : 60, at = 60 - chunk; at >= 0; at -= chunk)
    API(Memcpy)(host + at, out + at, chunk * sizeof(int), API(MemcpyDeviceToHost));
}

// CHECK-LABEL: chunksLandOnEachOther: different
// CHECK-NEXT: HIP copies its parts over each other on the host
SCENARIO(chunksLandOnEachOther) {
  BUFFER(int, out, 60);
  ramp<<<1, 64>>>(out, 60, 2);
  int host[60];
  for (int at = 0; at < 60; at += 20)
    API(Memcpy)(host + (Port ? 0 : at), out + at, 20 * sizeof(int), API(MemcpyDeviceToHost));
}

// CHECK-LABEL: bufferForEachChunk: equivalent
SCENARIO(bufferForEachChunk) {
  for (int chunk = Port ? 20 : 60, at = 0; at < 60; at += chunk) {
    BUFFER(int, out, chunk);
    ramp<<<1, 64>>>(out, chunk, 2, at);
    fetch(out, chunk);
  }
}

// CHECK-LABEL: otherPitch: equivalent
SCENARIO(otherPitch) {
  const int pitch = Port ? 16 : 32;
  BUFFER(int, out, 3 * pitch);
  for (int row = 0; row < 3; ++row) ramp<<<1, 32>>>(out + row * pitch, 10, 2, row * 10);
  int host[3][10];
  API(Memcpy2D)(host, sizeof *host, out, pitch * sizeof(int), sizeof *host, 3, API(MemcpyDeviceToHost));
}

// CHECK-LABEL: managedInsteadOfCopied: equivalent
SCENARIO(managedInsteadOfCopied) {
  MANAGED(int, shared, 64); BUFFER(int, out, 50);
  for (int step = 1; step < 4; ++step) {
    ramp<<<1, 64>>>(Port ? shared : out, 50, step);
    API(DeviceSynchronize)();
  }
  sink = Port ? shared[49] : fetch(out, 50)[49];
}

// CHECK-LABEL: mappedInsteadOfCopied: equivalent
SCENARIO(mappedInsteadOfCopied) {
  static int host[50];
  BUFFER(int, out, 50);
  if (Port) {
    API(HostRegister)(host, sizeof host, API(HostRegisterMapped));
    API(HostGetDevicePointer)((void **)&out, host, 0);
  }
  ramp<<<1, 64>>>(out, 50, 2);
  API(DeviceSynchronize)();
  sink = Port ? host[3] : fetch(out, 50)[3];
}

// CHECK-LABEL: managedWrongWhereUnread: different
// CHECK-NEXT: out[1] is 3 in CUDA and 4 in HIP
SCENARIO(managedWrongWhereUnread) {
  MANAGED(int, out, 50);
  ramp<<<1, 64>>>(out, 50, 2 + Port);
  API(DeviceSynchronize)();
  sink = out[0];
}

// CHECK-LABEL: managedNeverRead: different
SCENARIO(managedNeverRead) {
  MANAGED(int, out, 50);
  ramp<<<1, 64>>>(out, 50, 2 + Port);
  API(DeviceSynchronize)();
}

// CHECK-LABEL: scratchDiffers: equivalent
SCENARIO(scratchDiffers) {
  BUFFER(int, scratch, 50); MANAGED(int, visible, 50); BUFFER(int, out, 2);
  ramp<<<1, 64>>>(scratch, 50, Port ? 4 : 2); ramp<<<1, 64>>>(visible, 50, Port ? 4 : 2);
  countOdd<<<1, 1>>>(scratch, out, 50); countOdd<<<1, 1>>>(visible, out + 1, 50);
  fetch(out, 2);
}

static void sumInBlocks(int threads, int n) {
  const int blocks = 256 / threads;
  BUFFER(int, sums, blocks);
  API(Memset)(sums, 0, blocks * sizeof(int));
  blockSums<<<blocks, threads>>>(sums, n);
  fetch(sums, blocks);
}

// CHECK-LABEL: partialSums: equivalent
// CHECK-NEXT: 'sums' {{.*}} holds partial results
SCENARIO(partialSums) { sumInBlocks(Port ? 64 : 32, 250); }

// CHECK-LABEL: wrongPartialSums: different
SCENARIO(wrongPartialSums) { sumInBlocks(Port ? 64 : 32, 250 - Port); }

// The first block's sum is the least on both sides.
// CHECK-LABEL: blockLeftOut: inconclusive
SCENARIO(blockLeftOut) {
  const int blocks = Port ? 7 : 8;
  BUFFER(int, sums, blocks);
  API(Memset)(sums, 0, blocks * sizeof(int));
  blockSums<<<blocks, 32>>>(sums, 250);
  fetch(sums, blocks);
}

// CHECK-LABEL: partialMaxima: equivalent
SCENARIO(partialMaxima) {
  const int threads = Port ? 64 : 32, blocks = 256 / threads;
  BUFFER(int, maxima, blocks);
  API(Memset)(maxima, 0, blocks * sizeof(int));
  blockMaxima<<<blocks, threads>>>(maxima);
  printf("greatest %d\n", fetch(maxima, blocks).back());
}

// CHECK-LABEL: partialSumForEachThread: equivalent
SCENARIO(partialSumForEachThread) {
  const int threads = Port ? 50 : 20;
  BUFFER(int, sums, threads);
  threadSums<<<1, threads>>>(sums, 250);
  fetch(sums, threads);
}

// CHECK-LABEL: earlierRoundDiffers: different
SCENARIO(earlierRoundDiffers) {
  BUFFER(int, out, 50);
  for (int step : {Port ? 7 : 1, 2}) { ramp<<<1, 64>>>(out, 50, step); fetch(out, 50); }
}

// CHECK-LABEL: portLooksMoreOften: equivalent
SCENARIO(portLooksMoreOften) {
  BUFFER(int, out, 50);
  for (int step : {1, 2, 3}) { ramp<<<1, 64>>>(out, 50, step); if (Port || step == 3) fetch(out, 50); }
}

// CHECK-LABEL: oneRoundTooMany: different
SCENARIO(oneRoundTooMany) {
  BUFFER(int, out, 50);
  for (int step = 1; step <= 2 + Port; ++step) { ramp<<<1, 64>>>(out, 50, step); fetch(out, 50); }
}

// CHECK-LABEL: orderOfAtomics: inconclusive
// CHECK-NEXT: the same values in another order
SCENARIO(orderOfAtomics) {
  BUFFER(int, list, 64); BUFFER(int, count, 1);
  API(Memset)(count, 0, sizeof(int));
  collect<<<1, 64>>>(list, count, Port);
  fetch(list, 64);
}

// CHECK-LABEL: computedOnTheHost: different
// CHECK-NEXT: the port launches none of the original's kernels, such as 'ramp'
SCENARIO(computedOnTheHost) {
  BUFFER(int, out, 1);
  const int one = 1;
  if (Port) { substitute<<<1, 1>>>(); API(Memcpy)(out, &one, sizeof one, API(MemcpyHostToDevice)); }
  else ramp<<<1, 1>>>(out, 1, 1);
  fetch(out, 1);
}

// CHECK-LABEL: nothingComesBack: inconclusive
// CHECK-NEXT: the buffers that the kernels leave on the device differ
SCENARIO(nothingComesBack) {
  BUFFER(int, out, 50);
  ramp<<<1, 64>>>(out, 50, 2 + Port);
}

// CHECK-LABEL: noKernel: equivalent
// CHECK-NEXT: neither side launches a kernel
SCENARIO(noKernel) {}

// CHECK-LABEL: declaredIgnore: equivalent
SCENARIO(declaredIgnore) {
  BUFFER(int, excused, 50);
  ramp<<<1, 64>>>(excused, 50, 2 + Port);
  fetch(excused, 50);
}

static void pastTheLimit(int last) {
  BUFFER(int, out, 300000);
  API(Memset)(out, 1, 300000 * sizeof(int));
  ramp<<<1, 1>>>(out + 299999, 1, 1, last);
  fetch(out, 300000);
}

// CHECK-LABEL: tooLargeButEqual: equivalent
SCENARIO(tooLargeButEqual) { pastTheLimit(1); }

// CHECK-LABEL: tooLargeAndUnequal: inconclusive
// CHECK-NEXT: raise --record-limit
SCENARIO(tooLargeAndUnequal) { pastTheLimit(Port); }
